const requireKey = async () => {};

export default async function buckets(fastify) {
  fastify.register(async function guarded(inner) {
    inner.addHook("onRequest", requireKey);
    inner.route({ method: ["GET", "PUT"], url: "/:id", handler: async () => "" });
    inner.post("/:id/empty", { schema: {} }, async () => "");
  });
  fastify.delete("/all", { handler: async () => "" });
}
