import { Elysia } from "elysia";
import { articles } from "./articles";
import { auth, profile } from "./users";

export const app = new Elysia()
  .use(auth)
  .get("/", () => "")
  .group("/api", (api) => api.use(articles).use(profile("/me")))
  .use(import("./lazy"))
  .route("PATCH", "/custom", () => "");
