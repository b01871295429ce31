export interface PattiesContext {
  requestId: string;
  url: URL;
  params: Record<string, string>;
  env: Record<string, string | undefined>;
  vars: Record<string, unknown>;
  json(body: unknown, init?: ResponseInit): Response;
  redirect(location: string): Response;
}

export type Handler = (request: Request, context: PattiesContext) => Response | Promise<Response>;

export type Middleware = (
  request: Request,
  context: PattiesContext,
  next: () => Promise<Response>,
) => Promise<Response>;

export const defineMiddleware = (middleware: Middleware) => middleware;

/** Wraps `handler` in `chain`, the first one outermost. */
export function compose(chain: Middleware[], handler: Handler): Handler {
  return chain.reduceRight<Handler>(
    (inner, outer) => (request, context) =>
      outer(request, context, async () => inner(request, context)),
    handler,
  );
}
