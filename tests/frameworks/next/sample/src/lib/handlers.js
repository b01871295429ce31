const answer = () => new Response();
export const handlers = { GET: answer, POST: answer };
export { answer as PUT, answer as DELETE };
