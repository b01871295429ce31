const answer = (): Response => new Response();
export { answer as GET, answer as DELETE };
