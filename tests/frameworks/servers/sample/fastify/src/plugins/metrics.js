import fp from "fastify-plugin";

export const metrics = fp(async (instance) => {
  instance.get("/metrics", async () => "");
});
