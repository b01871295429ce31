export * from "./_shared.ts";

const change = () => new Response();

export { change as PUT, change as DELETE };
