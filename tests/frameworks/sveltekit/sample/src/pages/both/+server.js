export const PUT = () => new Response();
