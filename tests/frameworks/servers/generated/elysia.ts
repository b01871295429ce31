// Random Elysia apps. Every step is a link of a chain.

import { type Draft, EXOTIC_PREFIXES, type Generator } from "./draft.ts";
import { indent } from "./sources.ts";

const handler = (word: string): string => `() => answer("${word}")`;
const check = (name: string): string =>
  `({ status }) => { if (!allows("${name}")) return status(401); }`;
const get = (word: string, tail = ""): string => `.get("/${word}${tail}", ${handler(word)})`;
const chain = (start: string, links: string[]): string => [start, ...indent(links)].join("\n");
const hook = (d: Draft): string => `.onBeforeHandle(${guard(d)})`;
const reach = (d: Draft): string => d.random.pick("scoped", "global");

function guard(d: Draft): string {
  const name = d.name("guard");
  return d.helper(name, check(name));
}

/** Gives a plugin without routes, which is named after its guard. */
function hookPlugin(d: Draft, make: (guard: string) => string): string {
  const name = guard(d);
  return d.helper(`${name}Plugin`, make(name));
}

function lazy(d: Draft, w: string): string {
  d.sources.add(d.file(`lazy/${w}`), `export default new Elysia()${get(w)};`);
  return `.use(import("./lazy/${w}.js"))`;
}

/** Each gives links, with a new word `w`. */
const TWISTS: Record<string, (d: Draft, w: string) => string[]> = {
  "local-hook": (d, w) => [
    `.use(${hookPlugin(d, (it) => `new Elysia().onBeforeHandle(${it})`)})`,
    get(w),
  ],
  "hook-with-routes": (d, w) => [
    `.use(new Elysia()${get(w, "/login")}.onBeforeHandle({ as: "${reach(d)}" }, ${guard(d)}))`,
    get(w),
  ],
  "lifted-hooks": (d, w) => [
    `.use(new Elysia()${hook(d)}${get(w, "/inside")}.as("${reach(d)}")${hook(d)})`,
    get(w),
  ],
  "scoped-twice-removed": (d, w) => {
    const inner = hookPlugin(d, (it) => `new Elysia().onBeforeHandle({ as: "scoped" }, ${it})`);
    return [`.use(new Elysia().use(${inner})${d.random.pick("", '.as("scoped")')})`, get(w)];
  },
  "guard-with-reach": (d, w) => [
    `.use(new Elysia().guard({ as: "${reach(d)}", beforeHandle: ${guard(d)} })${get(w, "/inside")})`,
    get(w),
  ],
  "reach-inside-group": (d, w) => [
    `.group("/in", (app) => app.onBeforeHandle({ as: "${reach(d)}" }, ${guard(d)})${get(w)})`,
    get(w),
  ],
  "named-plugin-twice": (d, w) => {
    const make = (it: string): string =>
      `new Elysia({ name: "${w}" }).onBeforeHandle({ as: "${reach(d)}" }, ${it})`;
    const shared = hookPlugin(d, make);
    return ["/a", "/b"].map((it) => `.use(new Elysia().use(${shared})${get(w, it)})`);
  },
  "same-name": (d, w) => [
    ...["/a", "/b"].map((it) => `.use(new Elysia({ name: "${w}" })${hook(d)}${get(w, it)})`),
  ],
  "on-request": (d, w) => [`.use(new Elysia().onRequest(${guard(d)})${get(w)})`],
  "on-by-name": (d, w) => [`.on("beforeHandle", ${guard(d)})`, get(w)],
  "derive-or-resolve": (d, w) => {
    const name = d.name("guard");
    d.helper(name, `({ status }) => (allows("${name}") ? { user: 1 } : status(401))`);
    return [`.${d.random.pick("derive", "resolve")}(${name})`, get(w)];
  },
  "error-hook": (d, w) => [`.use(new Elysia().onError(${guard(d)})${get(w)})`],
  macro: (d, w) => {
    const name = guard(d);
    return [
      `.macro({ ${name}On: { beforeHandle: ${name} } })`,
      `.get("/${w}/shut", ${handler(w)}, { ${name}On: true })`,
      `.get("/${w}/open", ${handler(w)}, { ${name}On: false })`,
    ];
  },
  "conditional-guard": (d, w) => [
    d.random.oneOf(
      () => `.use((app) => (${d.condition()} ? app${hook(d)} : app))`,
      () => `.guard({ beforeHandle: ${d.condition()} ? [${guard(d)}] : [] })`,
    ),
    get(w),
  ],
  "conditional-route": (d, w) => [`.use((app) => (${d.condition()} ? app${get(w)} : app))`],
  "inline-guard": (_, w) => [`.guard({ beforeHandle: ${check("inline")} }, (app) => app${get(w)})`],
  "lazy-plugin": (d, w) => [lazy(d, w), hook(d)],
  "lazy-in-group": (d, w) => [`.group("/in", (app) => app${lazy(d, w)})`],
  "async-plugin": (d, w) => [
    `.use(async (app) => { await null; return app${hook(d)}${get(w, "/late")}; })`,
    get(w),
  ],
  "list-of-plugins": (d, w) => [
    `.use([new Elysia()${hook(d)}${get(w, "/a")}, new Elysia()${get(w, "/b")}])`,
  ],
  "prefix-without-slash": (_, w) => [`.use(new Elysia({ prefix: "bare" })${get(w)})`],
};

function route(d: Draft): string[] {
  const { random } = d;
  const w = d.name("tea");
  const path = `/${w}${random.pick("", "", "/:id", "/:id/edit", "/:id?", "/*")}`;
  const option = (): string =>
    `{ beforeHandle: ${random.chance(0.5) ? guard(d) : `[${guard(d)}, ${guard(d)}]`} }`;
  const run = handler(w);
  return random.oneOf(
    () => [`.${d.method()}("${path}", ${run})`],
    () => [`.${d.method()}("${path}", ${run}, ${option()})`],
    () => [`.get("${path}", ${run})`, `.post("${path}", ${run}, ${option()})`],
    () => [`.route("PUT", "${path}", ${run})`],
    // A sibling's `GET /:id` would take GET from a path of one segment.
    () => [`.all("/${w}/any", ${run})`],
  );
}

function mount(d: Draft, depth: number): string {
  const { random, sources } = d;
  const name = d.name("plugin");
  const word = d.name("shop");
  const inner = (own: string | null): string =>
    `(app) => ${chain("app", scope(d, depth + 1, own))}`;
  const share = (value: string): string =>
    sources.share(d.file(name), name, [`const ${name} = ${value};`], random.chance(0.5));
  const prefixed = (): string =>
    chain(`new Elysia({ prefix: ${d.prefix(word)} })`, scope(d, depth + 1, word));
  return random.oneOf(
    () => `.use(${share(prefixed())})`,
    () => `.use(${share(`() => ${prefixed()}`)}())`,
    () => `.use(${share(chain("new Elysia()", scope(d, depth + 1, null)))})`,
    () => `.use(${share(inner(null))})`,
    () => `.group(${d.prefix(word)}, ${inner(word)})`,
    () => `.group(${d.prefix(word)}, { beforeHandle: ${guard(d)} }, ${inner(word)})`,
    () => `.guard({ beforeHandle: ${guard(d)} }, ${inner(null)})`,
  );
}

/** With `word`, the chain has a prefix of its own, and so can have routes without a word. */
function scope(d: Draft, depth: number, word: string | null): string[] {
  const { random } = d;
  const steps = random.some(2, depth === 0 ? 4 : 3, (): string[] => {
    const twist = d.twist(TWISTS);
    if (twist) return twist(d, d.name("tea"));
    if (random.chance(0.7)) {
      return depth < 2 && random.chance(0.6 - depth * 0.3) ? [mount(d, depth)] : route(d);
    }
    const reaching = (it: string): string =>
      `new Elysia().onBeforeHandle({ as: "${reach(d)}" }, ${it})`;
    return random.oneOf(
      () => [hook(d)],
      () => [`.guard({ beforeHandle: ${guard(d)} })`],
      () => [`.use(${hookPlugin(d, reaching)})`],
    );
  });
  const last = word ? [`.get("${random.pick("/", "/:id")}", ${handler(word)})`] : route(d);
  return [...steps.flat(), ...last];
}

export const elysia: Generator = {
  name: "elysia",
  exotic: [...Object.keys(TWISTS), ...EXOTIC_PREFIXES],
  write(d: Draft): void {
    const { random, sources } = d;
    d.dependencies.elysia = "^1.4.0";
    sources.offer("elysia", null, "Elysia");
    const options = random.chance(0.25) ? `{ prefix: ${d.prefix(d.name("shop"))} }` : "";
    const app = chain(`new Elysia(${options})`, scope(d, 0, null));
    sources.share(d.file("app"), "app", [`const app = ${app};`]);
    sources.add(d.file("main"), "app.listen(3000);");
  },
};
