import { createRoute } from "@hono/zod-openapi";

const BOOKS = "/books";
export const list = createRoute({ method: "get", path: BOOKS, responses: {} });
export const remove = createRoute({ method: "delete", path: `${BOOKS}/{id}`, responses: {} });
