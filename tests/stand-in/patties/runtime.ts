// What an app's `server.ts` imports. It type-checks here, but only the real framework runs it.

export type DevServer = object;
type Routes = Record<string, unknown>;

export const createRenderer: (options?: object) => object = refuse;
export const createRouter: (options: object) => Promise<{ routes: Routes; fallback: unknown }> =
  refuse;
export const setupDevClient: (options: object) => Promise<{ routes: Routes; manifest: object }> =
  refuse;
export const startServer: (options: object) => void = refuse;

function refuse(): never {
  throw new Error("The stand-in for Patties cannot serve an app. Install the real package.");
}
