import { getEnv } from "patties";
import type { PattiesContext } from "patties/middleware";

/**
 * Answers 401 under `/api/stock` unless the request
 * carries the staff token.
 *
 * With no token configured, nobody gets in.
 */
export async function requireStaff(
  request: Request,
  context: PattiesContext,
  next: () => Promise<Response>,
) {
  if (!context.url.pathname.startsWith("/api/stock")) return next();
  const token = getEnv("STAFF_TOKEN");
  if (token && request.headers.get("Authorization") === `Bearer ${token}`) return next();
  return context.json({ error: "Staff only." }, { status: 401 });
}
