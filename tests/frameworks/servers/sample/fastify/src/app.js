import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import autoload from "@fastify/autoload";
import Fastify from "fastify";
import * as plugins from "./plugins/index.js";

export async function build(prepare = () => {}) {
  const app = Fastify({ exposeHeadRoutes: false });
  prepare(app);
  app.register(plugins.metrics, { prefix: "/ignored" });
  app.register(plugins.buckets, { prefix: "bucket" });
  app.register(import("./plugins/objects.js"), { prefix: "/object", verb: "sign" });
  app.register(autoload, {
    dir: join(dirname(fileURLToPath(import.meta.url)), "routes"),
    options: { prefix: "/v1" },
    routeParams: true,
  });
  return app;
}
