export const PATCH = () => new Response();
