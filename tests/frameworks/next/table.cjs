// Prints the route table of the Next.js build in the working folder, in our notation.

const { join } = require("node:path");

// Next.js's server sets this before it loads a route.
globalThis.AsyncLocalStorage = require("node:async_hooks").AsyncLocalStorage;

const METHODS = ["GET", "POST", "PUT", "DELETE", "PATCH", "OPTIONS", "HEAD"];
const INTERNAL = ["/_not-found", "/_global-error", "/_app", "/_document", "/_error"];
const built = (path) => require(join(process.cwd(), ".next", path));

async function table() {
  const { basePath } = built("routes-manifest.json");
  const routes = new Map();
  const add = (path, kind, methods) => {
    if (INTERNAL.includes(path) || /\(\.{1,3}\)/.test(path)) return;
    const url = `${basePath}${path}`
      .replace(/\[\[\.\.\..+?\]\]/g, "*?")
      .replace(/\[\.\.\..+?\]/g, "*")
      .replace(/\[(.+?)\]/g, ":$1")
      .replace(/(.)\/$/, "$1");
    routes.set(url, { url, methods, kind });
  };
  for (const [entry, path] of Object.entries(built("app-path-routes-manifest.json"))) {
    if (entry.endsWith("/page")) {
      add(path, "page", ["GET"]);
      continue;
    }
    const { routeModule } = await built(
      join("server", built("server/app-paths-manifest.json")[entry]),
    );
    await routeModule.ensureUserland?.();
    add(
      path,
      "api",
      METHODS.filter((method) => method in routeModule.userland),
    );
  }
  for (const path of Object.keys(built("server/pages-manifest.json"))) {
    if (/^\/api(\/|$)/.test(path)) add(path, "api", null);
    else add(path, "page", ["GET"]);
  }
  return [...routes.values()];
}

table().then((routes) => console.log(JSON.stringify(routes)));
