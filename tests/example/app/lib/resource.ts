import type { Handler } from "patties/middleware";

/** Handlers that read and delete the entry named by a route's `id`. */
export function resource(store: Map<string, unknown>): Record<"GET" | "DELETE", Handler> {
  return {
    GET: (_request, { params, json }) =>
      store.has(params.id) ? json(store.get(params.id)) : new Response(null, { status: 404 }),
    DELETE: (_request, { params }) =>
      new Response(null, { status: store.delete(params.id) ? 204 : 404 }),
  };
}
