export const GET = () => new Response();
// export const POST = GET;
