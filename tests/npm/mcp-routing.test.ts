// `find_route` against Patties' own router on a real `Bun.serve`.

import { expect, test } from "bun:test";
import { App, PEER } from "./harness/app.ts";
import { BINARY, connect, rows } from "./harness/mcp.ts";

const app = await App.install("npm");
if (!PEER) console.warn("note: SKIPPED find_route against the real router: set PATTIES_PEER");

const PAGES =
  "index a/index a/b a/[id] a/[Slug] a/[...rest] [x]/b/c [x]/[y] b/[...mid]/c c/[...all]";
const API = { "api/a": "POST", "api/[id]": "GET PUT", "api/[key]": "PUT", "api/[...r]": "DELETE" };
const PLUGINS = {
  one: ["GET /a/b", "POST /a/:p", "PUT /c/", "GET /api/:zz", "PUT /b/:n.json"],
  two: ["POST /a/:p", "DELETE /*", "PUT /api/:id", "POST /c/a"],
};
const TRIGGERS = ["POST /c/a", "POST /a/b", "PUT /:z/:t", "PUT /:a/:u", "GET /api/a/*"];
const METHODS = ["GET", "POST", "PUT", "DELETE", "HEAD"];

// Each handler says who it is. A trigger's is replaced, since it would call a model.
const SERVER = `
  import { registerAgent } from "patties/ai";
  import { createRouter } from "patties/router";
  import { startServer } from "patties/server";
  import { registerAgentTriggers } from "./node_modules/patties/src/ai/triggers.ts";
  import agent from "./app/agents/chat.ts";
  import config from "./patties.config.ts";
  import { says } from "./says.ts";

  const renderPage = (entry, request) => says(entry.filePath.slice(process.cwd().length + 1))(request);
  const { routes, entries, fallback } = await createRouter({
    appDir: process.cwd() + "/app", plugins: config.plugins, renderer: { renderPage },
  });
  const before = new Set(Object.values(routes).flatMap(Object.values));
  registerAgent(agent);
  registerAgentTriggers(routes, entries);
  for (const handlers of Object.values(routes))
    for (const method in handlers) if (!before.has(handlers[method])) handlers[method] = says("chat");
  const server = startServer({ routes, fallback, hostname: "127.0.0.1", port: 0, quiet: true });
  console.log("at " + server.url.origin + " now");`;

test.skipIf(!PEER)("each request reaches the route that find_route names", async () => {
  for (const page of PAGES.split(" ")) {
    app.write({ [`app/routes/${page}.tsx`]: "export default () => null;" });
  }
  for (const [stem, methods] of Object.entries(API)) {
    const file = `app/routes/${stem}.ts`;
    const handlers = methods.split(" ").map((it) => `export const ${it} = says("${file}");`);
    app.write({ [file]: `import { says } from "../../../says.ts"; ${handlers.join("\n")}` });
  }
  const plugins = Object.entries(PLUGINS).map(([name, routes]) => {
    const calls = routes
      .map((route) => route.split(" "))
      .map(([method, url]) => `server.route("${url}", { ${method}: says("${name}") });`);
    return `{ name: "${name}", compat: "*", setup(server) { ${calls.join("\n")} } }`;
  });
  app.write({
    "says.ts": `export const says = (who) => ({ params }) =>
      new Response("", { headers: { who: encodeURI(JSON.stringify([who, params])) } });`,
    "patties.config.ts": `import { says } from "./says.ts"; export default { plugins: [${plugins}] };`,
    "app/agents/chat.ts": `export default { name: "chat", model: "none", tools: [],
      triggers: ${JSON.stringify(TRIGGERS)} };`,
    "serve.ts": SERVER,
  });
  await app.run([app.path(BINARY), "trust"]);
  const server = app.start(["bun", "serve.ts"]);
  await server.prints(" now");
  const origin = server.output.match(/at (\S+) now/)?.[1];
  await using mcp = await connect(app);

  const words = ["a", "b", "c", "api", "%61", "x%2F%C3%A9", ""];
  const below = (paths: string[]) => paths.flatMap((path) => words.map((it) => `${path}/${it}`));
  const paths = [below([""]), below(below([""])), below(below(below([""])))].flat();
  const winners = new Set();
  // `fetch` itself merges leading slashes.
  for (const url of paths.filter((path) => !path.startsWith("//"))) {
    const reply = await mcp.call("find_route", { url });
    const found = reply.notes.includes("trailing slash") ? [] : rows(reply);
    for (const method of METHODS) {
      const who = (await fetch(origin + url, { method })).headers.get("who");
      const real = who ? [JSON.parse(decodeURI(who))] : [];
      const serving = found.filter((it) => it.methods.includes(method));
      const ours = serving.map((it) => [it.owner ?? it.file, it.params]);
      expect([method, url, ours]).toEqual([method, url, real]);
      winners.add(real[0]?.[0]);
    }
  }
  expect([...winners]).toEqual(expect.arrayContaining(["one", "two", "chat", undefined]));
});
