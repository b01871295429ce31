import { inspectRoutes } from "hono/dev";
import { app } from "./src/index";

const routes = inspectRoutes(app).filter((it) => !it.isMiddleware);
console.log(JSON.stringify(routes.map((it) => `${it.method} ${it.path.replace(/\{.*\}/, "")}`)));
