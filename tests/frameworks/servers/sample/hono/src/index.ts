import { Hono } from "hono";
import { cors } from "hono/cors";
import * as books from "./books/routes";
import { createRouter } from "./factory";
import { mountTools } from "./tools";

const app = new Hono().basePath(process.env.BASE_PATH ?? "/api");
app.use("*", cors());

const library = createRouter()
  .openapi(books.list, (c) => c.json([]))
  .openapi(books.remove, (c) => c.body(null, 204));
const late = new Hono().get("/early", (c) => c.text(""));

const routers = { "/library": library, "/late": late } as const;
for (const [path, router] of Object.entries(routers)) app.route(path, router);
// A mount has copied the routes, so this one is not served.
late.get("/too-late", (c) => c.text(""));

app
  .get("/chain", (c) => c.text(c.req.header("host") ?? ""))
  .post((c) => c.text(""))
  .on(["PUT", "DELETE"], ["/a", "/b"], (c) => c.text(c.get("user")))
  .get("/posts/:id{[0-9]+}/:slug?", (c) => c.text(""))
  .get("/slash/", (c) => c.text(""));
mountTools({ app, prefix: "/tools" });

export default { port: 3000, fetch: app.fetch };
export { app };
