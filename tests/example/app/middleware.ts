import { compose, defineMiddleware, type Middleware } from "patties/middleware";
import { requireStaff } from "@/lib/staff.ts";

/** Logs each request with its status. */
const logRequests = defineMiddleware(async (request, context, next) => {
  const response = await next();
  console.log(request.method, context.url.pathname, response.status);
  return response;
});

/** Forbids other sites to show the shop in a frame. */
const denyFraming: Middleware = async (_request, _context, next) => {
  const response = await next();
  response.headers.set("X-Frame-Options", "DENY");
  return response;
};

export default defineMiddleware(async (request, context, next) =>
  compose([logRequests, denyFraming, requireStaff], next)(request, context),
);
