const { guarded } = require("../make");

module.exports = function orders({ cache }) {
  const router = guarded();
  const get = (path, handler) => router.get(path, handler);
  get("/open", (req, res) => res.json(cache.get("/open-orders")));
  for (const [method, path] of Object.entries({ post: "/:id/pay", delete: "/:id" })) {
    router[method](path, (req, res) => res.end());
  }
  return router;
};
