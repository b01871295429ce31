export const fallback = () => new Response();
