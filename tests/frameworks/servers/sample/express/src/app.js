const express = require("express");
const { API, VERSIONS } = require("./paths");
const table = require("./routes");
const addHealth = require("./health");
const { AdminController } = require("./admin");

module.exports = function createApp({ services }) {
  const app = express();
  app.set("port", 3000);
  app.use(express.json());
  addHealth(app, "/status");
  for (const { path, router } of table(services)) app.use(`${API}${path}`, router);
  VERSIONS.forEach((version) => {
    app.get([`/${version}/ping`, `/${version}/pong`], (req, res) => res.send(req.get("host")));
  });
  app.use("/admin", new AdminController(services).router);
  if (process.env.NODE_ENV !== "production") app.use("/debug", require("./debug"));
  app.get("/files/*path", (req, res) => res.send(app.get("port")));
  app.get("/docs{/:page}", (req, res) => res.send(services.cache.get("/not-a-route")));
  app.use((error, req, res, next) => next(error));
  return app;
};
