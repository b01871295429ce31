export default function objects(fastify, { verb }, done) {
  fastify.post(`/${verb}/:bucket/*`, async (request) => request.headers.host);
  done();
}
