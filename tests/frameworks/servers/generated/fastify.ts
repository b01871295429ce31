// Random Fastify apps, some with `@fastify/autoload`.

import { type Draft, EXOTIC_PREFIXES, type Generator } from "./draft.ts";
import { block } from "./sources.ts";

const handler = (word: string): string => `async () => answer("${word}")`;
const check = (name: string): string =>
  `async (request, reply) => { if (!allows("${name}")) return reply.code(401).send(); }`;
const get = (word: string, tail = ""): string => `app.get("/${word}${tail}", ${handler(word)});`;
const plugin = (lines: string[]): string => `async (app) => ${block(lines)}`;
const stage = (d: Draft): string => d.random.pick("onRequest", "preHandler", "preValidation");
const hook = (d: Draft): string => `app.addHook("${stage(d)}", ${guard(d)});`;

function guard(d: Draft): string {
  const name = d.name("guard");
  if (d.random.chance(0.8)) return d.helper(name, check(name));
  return `${d.helper(name, `(role) => ${check(name)}`)}("staff")`;
}

/** Gives a plugin that only adds a hook, and is named after its guard. */
function hookPlugin(d: Draft, wrap: (plugin: string) => string): string {
  const name = d.name("guard");
  d.helper(name, check(name));
  return d.helper(`${name}Plugin`, wrap(plugin([`app.addHook("onRequest", ${name});`])));
}

/** Each adds to `app`, with a new word `w`. */
const TWISTS: Record<string, (d: Draft, w: string) => string[]> = {
  "conditional-guard": (d, w) => [`if (${d.condition()}) ${hook(d)}`, get(w)],
  "conditional-option": (d, w) => [
    `app.get("/${w}", { ${d.random.oneOf(
      () => `onRequest: ${d.condition()} ? [${guard(d)}] : []`,
      () => `...(${d.condition()} ? { onRequest: ${guard(d)} } : {})`,
    )} }, ${handler(w)});`,
  ],
  "overridden-option": (d, w) => [
    `const ${w}Options = { onRequest: ${guard(d)} };`,
    `app.get("/${w}", { onRequest: ${guard(d)}, ...${w}Options }, ${handler(w)});`,
  ],
  "conditional-route": (d, w) => [`if (${d.condition()}) ${get(w)}`],
  "encapsulated-hook": (d, w) => [`app.register(${hookPlugin(d, (it) => it)});`, get(w)],
  "fp-encapsulates": (d, w) => [
    `app.register(fp(${plugin([hook(d), get(w)])}, { encapsulate: true }), { prefix: "/v1" });`,
    get(w, "/outside"),
  ],
  "fp-ignores-prefix": (d, w) => [
    `app.register(fp(${plugin([hook(d), get(w)])}), { prefix: "/v1" });`,
  ],
  "skip-override": (d, w) => [
    `const ${w}Open = ${plugin([hook(d), get(w)])};`,
    `${w}Open[Symbol.for("skip-override")] = true;`,
    `app.register(${w}Open, { prefix: "/v1" });`,
    get(w, "/outside"),
  ],
  "decorating-plugin": (d, w) => {
    d.dependencies["@fastify/basic-auth"] = "^6.0.0";
    const lines = [
      'await app.register(basicAuth, { validate: async () => { allows("basicAuth"); } });',
      get(w, "/open"),
      `app.get("/${w}/shut", { onRequest: app.basicAuth }, ${handler(w)});`,
    ];
    return [`app.register(${plugin(lines)});`];
  },
  "own-decorating-plugin": (d, w) => {
    const name = d.name("guard");
    d.helper(`${w}Tools`, `fp(${plugin([`app.decorate("${name}", ${check(name)});`])})`);
    const shut = `app.get("/${w}/shut", { onRequest: [app.${name}] }, ${handler(w)});`;
    return [`app.register(${w}Tools);`, `app.register(${plugin([get(w, "/open"), shut])});`];
  },
  "on-route-guard": (d, w) => {
    const add = `app.addHook("onRoute", (route) => { route.preHandler = ${guard(d)}; });`;
    const own = `app.get("/${w}", { preHandler: ${guard(d)} }, ${handler(w)});`;
    return [`app.register(${plugin([add, own])});`];
  },
  "on-route-url": (_, w) => {
    const add = 'app.addHook("onRoute", (route) => { route.url += "/moved"; });';
    return [`app.register(${plugin([add, `app.post("/${w}", ${handler(w)});`])});`];
  },
  "error-hook": (d, w) => [
    `app.addHook("${d.random.pick("onError", "onTimeout")}", ${guard(d)});`,
    get(w),
  ],
  "inline-guard": (_, w) => [
    `app.register(${plugin([`app.addHook("onRequest", ${check("inline")});`, get(w)])});`,
  ],
  "pattern-route": (_, w) => [get(w, "/:id(^\\\\d+$)")],
  constraints: (d, w) => [
    `app.get("/${w}", { constraints: { host: "shop.example.test" }, onRequest: ${guard(d)} }, ${handler(w)});`,
  ],
  "prefix-slash": (d, w) => {
    const option = `{ prefixTrailingSlash: "${d.random.pick("slash", "no-slash", "both")}" }`;
    const inner = plugin([`app.get("/", ${option}, ${handler(w)});`]);
    return [`app.register(${inner}, { prefix: "/${w}${d.random.pick("", "/")}" });`];
  },
  "options-function": (_, w) => [`app.register(${plugin([get(w)])}, () => ({ prefix: "/v1" }));`],
  after: (d, w) => [`app.after(() => ${block([hook(d), get(w)])});`],
};

function route(d: Draft): string[] {
  const { random } = d;
  const w = d.name("tea");
  const path = `/${w}${random.pick("", "", "/:id", "/:id/edit", "/:id?", "/*")}`;
  const option = (): string =>
    `${stage(d)}: ${random.chance(0.5) ? guard(d) : `[${guard(d)}, ${guard(d)}]`}`;
  const run = handler(w);
  return random.oneOf(
    () => [`app.${d.method()}("${path}", ${run});`],
    () => [`app.${d.method()}("${path}", { ${option()} }, ${run});`],
    () => [`app.get("${path}", ${run});`, `app.post("${path}", { ${option()} }, ${run});`],
    () => [`app.${d.method()}("${path}", { ${option()}, handler: ${run} });`],
    () => [`app.route({ method: ["GET", "PUT"], url: "${path}", ${option()}, handler: ${run} });`],
    () => [`app.all("${path}", ${run});`],
    () => [`for (const at of ["/${w}/a", "/${w}/b"]) app.get(at, ${run});`],
  );
}

function mount(d: Draft, depth: number): string[] {
  const { random, sources } = d;
  const name = d.name("plugin");
  const word = random.chance(0.75) ? d.name("shop") : null;
  const lines = scope(d, depth + 1, word);
  const share = (code: string): string =>
    sources.share(d.file(`plugins/${name}`), name, [code], random.chance(0.5));
  const child = random.oneOf(
    () => plugin(lines),
    () => share(`async function ${name}(app) ${block(lines)}`),
    () => share(`function ${name}(app, options, done) ${block([...lines, "done();"])}`),
  );
  const line = `app.register(${child}${word ? `, { prefix: ${d.prefix(word)} }` : ""});`;
  return [d.rare("conditional-mount") ? `if (${d.condition()}) ${line}` : line];
}

/** With `word`, the plugin has a prefix of its own, and so can have routes without a word. */
function scope(d: Draft, depth: number, word: string | null): string[] {
  const { random } = d;
  const steps = random.some(1, depth === 0 ? 4 : 3, (): string[] => {
    const twist = d.twist(TWISTS);
    if (twist) return twist(d, d.name("tea"));
    if (random.chance(0.2)) return [hook(d)];
    if (random.chance(0.1)) return [`app.register(${hookPlugin(d, (it) => `fp(${it})`)});`];
    return depth < 2 && random.chance(0.6 - depth * 0.3) ? mount(d, depth) : route(d);
  });
  const last = word ? [`app.get("${random.pick("/", "/:id")}", ${handler(word)});`] : route(d);
  return [...steps.flat(), ...last, ...(random.chance(0.1) ? [hook(d)] : [])];
}

const AUTOLOAD_OPTIONS: Record<string, string> = {
  "autoload-top-prefix": 'prefix: "/top"',
  "autoload-ignore-filter": 'ignoreFilter: "drafts"',
  "autoload-match-filter": 'matchFilter: (path) => !path.includes("drafts")',
  "autoload-ignore-pattern": "ignorePattern: /drafts/",
  "autoload-index-pattern": "indexPattern: /^list\\.js$/",
  "autoload-max-depth": "maxDepth: 1",
  "autoload-no-folder-prefix": "dirNameRoutePrefix: false",
  "autoload-folder-function": "dirNameRoutePrefix: (parent, name) => name.toUpperCase()",
  "autoload-no-encapsulation": "encapsulate: false",
  "autoload-overwrite-hooks": "overwriteHooks: true",
};

const AUTOLOAD_EXPORTS: Record<string, [string, string]> = {
  "autoload-auto-config": ["autoConfig", '{ prefix: "/ware" }'],
  "autoload-auto-prefix": ["autoPrefix", '"/auto"'],
  "autoload-prefix-override": ["prefixOverride", '"/over"'],
  "autoload-off": ["autoload", "false"],
};

function folder(d: Draft, path: string, depth: number, hasHooks: boolean): void {
  const { random, sources } = d;
  const write = (name: string, value: string): string => {
    const file = d.file(`${path}/${name}`);
    sources.add(file, `${sources.isCommonJs ? "module.exports =" : "export default"} ${value};`);
    return file;
  };
  // If all folders have one prefix, autoload 6.5 also gives it to the top files that have hooks.
  const isAlone = depth === 0 && hasHooks && d.rare("autoload-one-folder");
  if (isAlone || (hasHooks && random.chance(0.6))) write("autohooks", plugin([hook(d)]));
  for (const name of random.pick(["index"], ["list"], ["list", "more"], ["index", "list"])) {
    if (d.rare("autoload-route-object")) {
      const w = d.name("tea");
      write(name, `{ method: "GET", url: "/${w}", handler: ${handler(w)} }`);
      continue;
    }
    const file = write(name, plugin([...random.some(0, 1, () => hook(d)), ...route(d)]));
    const [key, value] = d.twist(AUTOLOAD_EXPORTS) ?? [];
    const start = sources.isCommonJs ? "module.exports." : "export const ";
    if (key) sources.add(file, `${start}${key} = ${value};`);
  }
  if (depth === 0) folder(d, `${path}/drafts`, isAlone ? 2 : 1, hasHooks);
  if (depth === 0 ? !isAlone : depth < 2 && random.chance(0.4)) {
    folder(d, `${path}/${random.pick(d.name("shop"), "_org")}`, depth + 1, hasHooks);
  }
}

function autoload(d: Draft): string {
  const { random, sources } = d;
  d.dependencies["@fastify/autoload"] = "^6.0.0";
  const here = sources.isCommonJs ? "__dirname" : "import.meta.dirname";
  const options = [`dir: join(${here}, "routes")`];
  const exotic = d.twist(AUTOLOAD_OPTIONS);
  const overwrites = d.used.has("autoload-overwrite-hooks");
  const hasHooks = overwrites || random.chance(0.6);
  if (hasHooks) options.push("autoHooks: true");
  if (overwrites || (hasHooks && random.chance(0.6))) options.push("cascadeHooks: true");
  if (random.chance(0.4)) options.push("routeParams: true");
  if (!d.allowed.includes("autoload-one-folder") && random.chance(0.4))
    options.push('options: { prefix: "/api" }');
  if (exotic) options.push(exotic);
  folder(d, "routes", 0, hasHooks);
  return `app.register(AutoLoad, { ${options.join(", ")} });`;
}

export const fastify: Generator = {
  name: "fastify",
  exotic: [
    ...[TWISTS, AUTOLOAD_OPTIONS, AUTOLOAD_EXPORTS].flatMap(Object.keys),
    ...EXOTIC_PREFIXES,
    "conditional-mount",
    "autoload-route-object",
    "autoload-one-folder",
  ],
  write(d: Draft): void {
    const { random, sources } = d;
    Object.assign(d.dependencies, { fastify: "^5.0.0", "fastify-plugin": "^6.0.0" });
    sources.isCommonJs = random.chance(0.3);
    sources.offer("fastify", "Fastify");
    sources.offer("fastify-plugin", "fp");
    sources.offer("@fastify/autoload", "AutoLoad");
    sources.offer("@fastify/basic-auth", "basicAuth");
    sources.offer("node:path", null, "join");
    const lines = ["const app = Fastify();", ...scope(d, 0, null)];
    if (random.chance(0.4)) lines.push(autoload(d));
    sources.share(d.file("app"), "build", [`function build() ${block([...lines, "return app;"])}`]);
    sources.add(d.file("main"), "build().listen({ port: 3000 });");
  },
};
