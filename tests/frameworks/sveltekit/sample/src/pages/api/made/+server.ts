const make = () => ({ POST: () => new Response(), OPTIONS: () => new Response() });
export const { POST, OPTIONS } = make();
export const _PUT = () => new Response();
