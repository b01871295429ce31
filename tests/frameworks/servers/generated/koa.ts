// Random Koa apps, with `@koa/router` 15 or `koa-router` 12.

import { type Draft, EXOTIC_PREFIXES, type Generator } from "./draft.ts";
import { block } from "./sources.ts";

const isOld = (d: Draft): boolean => "koa-router" in d.aliases;
const handler = (word: string): string => `(ctx) => { ctx.body = answer("${word}"); }`;
const check = (name: string): string =>
  `async (ctx, next) => (allows("${name}") ? await next() : ctx.throw(401))`;
const rest = (d: Draft): string => (isOld(d) ? "/(.*)" : "/*rest");
const optional = (d: Draft): string => (isOld(d) ? "/:id?" : "{/:id}");
const get = (r: string, word: string, tail = ""): string =>
  `${r}.get("/${word}${tail}", ${handler(word)});`;

function guard(d: Draft): string {
  const name = d.name("guard");
  if (d.random.chance(0.7)) return d.helper(name, check(name));
  return `${d.helper(name, `(role) => ${check(name)}`)}("staff")`;
}

/** A router inside `r`, made with `options`, whose middleware comes before its one route. */
function inner(d: Draft, w: string, options: string, path: string): string[] {
  return [
    `const ${w}Inner = new Router(${options});`,
    `${w}Inner.use(${guard(d)});`,
    `${w}Inner.get("${path}", ${handler(w)});`,
  ];
}

/** Each adds to the router `r`, with a new word `w`. */
const TWISTS: Record<string, (d: Draft, r: string, w: string) => string[]> = {
  "conditional-guard": (d, r, w) => [`if (${d.condition()}) ${r}.use(${guard(d)});`, get(r, w)],
  "conditional-route": (d, r, w) => [`if (${d.condition()}) ${get(r, w)}`],
  "narrow-guard": (d, r, w) => [
    `${r}.use("/${w}/${d.random.pick("7", ":id", "a/b")}", ${guard(d)});`,
    get(r, w, d.random.pick(optional(d), rest(d), "/:id")),
  ],
  "guard-at-slash": (d, r, w) => [`${r}.use("/", ${guard(d)});`, get(r, w)],
  "list-of-paths": (d, r, w) => [
    `${r}.use(["/${w}/a", "/${w}/b"], ${guard(d)});`,
    get(r, w, "/a"),
    get(r, w, "/c"),
  ],
  "method-middleware": (d, r, w) => [
    `${r}.${d.random.pick("post", "all")}("/${w}${d.random.pick("", rest(d))}", ${guard(d)});`,
    get(r, w),
    `${r}.post("/${w}", ${handler(w)});`,
    get(r, w, "/:id"),
  ],
  "handler-not-last": (d, r, w) => [
    `const ${w}Show = ${handler(w)};`,
    `${r}.get("/${w}", ${w}Show, ${guard(d)});`,
  ],
  "handler-calls-next": (_, r, w) => [
    `${r}.get("/${w}", async (ctx, next) => { ctx.body = answer("${w}"); await next(); });`,
  ],
  "final-slash": (_, r, w) => [get(r, w, "/")],
  "no-slash": (_, r, w) => [
    `${r}.use(new Router({ prefix: "/${w}" }).get("list", ${handler(w)}).routes());`,
  ],
  "mount-at-slash": (d, r, w) => [
    ...inner(d, w, "", d.random.pick(w, `/${w}`)),
    `${r}.use("/", ${w}Inner.routes());`,
    get(r, w, "/list"),
  ],
  "added-after-mount": (d, r, w) => [
    ...inner(d, w, "", `/${w}/early`),
    `${r}.use(${w}Inner.routes());`,
    get(`${w}Inner`, w, "/late"),
  ],
  "second-prefix": (d, r, w) => [
    ...inner(d, w, '{ prefix: "/first" }', `/${w}`),
    `${w}Inner.prefix("/second");`,
    `${r}.use(${w}Inner.routes());`,
    get(r, w, "/list"),
  ],
  "prefix-starts-segment": (d, r, w) => [
    ...inner(d, w, `{ prefix: "/${w}" }`, "/"),
    `${r}.use(${w}Inner.routes());`,
    get(r, w, "-old"),
  ],
  "param-guard": (d, r, w) => {
    const name = d.name("guard");
    d.helper(name, `(value, ctx, next) => (allows("${name}") ? next() : ctx.throw(401))`);
    return [`${r}.param("key", ${name});`, get(r, w, "/:key"), get(r, w)];
  },
  register: (d, r, w) => [`${r}.register("/${w}", ["GET", "PUT"], [${guard(d)}, ${handler(w)}]);`],
  "regex-route": (_, r, w) => [`${r}.get(/^\\/${w}$/, ${handler(w)});`, get(r, w, "/list")],
  "inline-guard": (_, r, w) => [`${r}.use("/${w}", ${check("inline")});`, get(r, w)],
  "computed-method": (_, r, w) => [`${r}["POST".toLowerCase()]("/${w}", ${handler(w)});`],
};

function route(d: Draft, r: string): string[] {
  const { random } = d;
  const w = d.name("tea");
  const path = `/${w}${random.pick("", "", "/:id", "/:id/edit", optional(d), rest(d))}`;
  const chain = (): string => [...random.some(0, 2, () => guard(d)), handler(w)].join(", ");
  const plain = (): string[] => [`${r}.${d.method()}("${path}", ${chain()});`];
  if (random.chance(0.4)) return plain();
  return random.oneOf(
    () => [`${r}.get("${path}", ${chain()}).del("${path}", ${chain()});`],
    () => [`${r}.get("show", "${path}", ${chain()});`],
    () => [`${r}.get(["${path}", "/old${path}"], ${chain()});`],
    () => [`${r}.post("${path}", compose([${guard(d)}, ${guard(d)}]), ${handler(w)});`],
    () => [`${r}.all("${path}", ${chain()});`],
    () => [`${r}.use("/${w}", ${guard(d)});`, ...plain()],
    () => [...plain(), `${r}.use("/${w}", ${guard(d)});`],
    () => [`for (const at of ["/${w}/a", "/${w}/b"]) ${r}.get(at, ${chain()});`],
  );
}

/**
 * Gives a prefix. Version 15 does not start if a parameter comes before a nested router's prefix,
 * and `koa-mount` takes none.
 */
function prefix(d: Draft, word: string, mayHaveParameter: boolean): string {
  return mayHaveParameter ? d.prefix(word) : d.random.pick(`"/${word}"`, `"/api/${word}"`);
}

/** Declares a router in a file of its own, and gives an expression for it. */
function router(d: Draft, depth: number): string {
  const { random, sources } = d;
  const name = d.name("router");
  const word = d.name("shop");
  const isLeaf = depth > 0 || random.chance(0.5);
  const at = prefix(d, word, isOld(d) || isLeaf);
  const isOdd = (feature: string): boolean => depth === 0 && d.rare(feature);
  const extra = isOdd("exclusive") ? ", exclusive: true" : isOdd("strict") ? ", strict: true" : "";
  // Otherwise version 15 skips middleware for a URL in capitals, and we rightly doubt it.
  const sensitive = isOld(d) || d.rare("ignores-case") ? "" : "sensitive: true";
  const body = (r: string): string[] => {
    const steps = random.some(2, 3, (): string[] => {
      const twist = isOld(d) || !isLeaf ? d.twist(TWISTS) : undefined;
      if (twist) return twist(d, r, d.name("tea"));
      if (random.chance(0.25)) return [`${r}.use(${guard(d)});`];
      if (isLeaf || random.chance(0.5)) return route(d, r);
      const path = random.some(0, 1, () => prefix(d, d.name("shop"), isOld(d)));
      const given = [...path, ...random.some(0, 1, () => guard(d)), `${router(d, 1)}.routes()`];
      return [`${r}.use(${given.join(", ")});`];
    });
    const lines = [...steps.flat(), `${r}.get("/", ${handler(word)});`];
    if (extra || random.chance(0.6)) {
      return [`const ${r} = new Router({ prefix: ${at}${extra}, ${sensitive} });`, ...lines];
    }
    const set = `${r}.prefix(${at});`;
    const isLate = isOld(d) && random.chance(0.5);
    return [
      `const ${r} = new Router({ ${sensitive} });`,
      ...(isLate ? [...lines, set] : [set, ...lines]),
    ];
  };
  const file = d.file(`routes/${name}`);
  if (random.chance(0.7)) return sources.share(file, name, body(name), random.chance(0.5));
  const lines = [`function ${name}() ${block([...body("made"), "return made;"])}`];
  return `${sources.share(file, name, lines)}()`;
}

function subApp(d: Draft): string {
  const name = d.name("site");
  const lines = [`const ${name} = new Koa();`, ...scope(d, name, 1)];
  return d.sources.share(d.file(name), name, lines);
}

function scope(d: Draft, app: string, depth: number): string[] {
  const { random } = d;
  const routes = (): string => `${router(d, 0)}.${random.pick("routes", "routes", "middleware")}()`;
  const at = (): string => prefix(d, d.name("shop"), false);
  const steps = random.some(1, 2, (): string[] => {
    if (d.rare("conditional-mount")) return [`if (${d.condition()}) ${app}.use(${routes()});`];
    if (d.rare("second-argument")) return [`${app}.use(${guard(d)}, ${routes()});`];
    if (d.rare("router-without-routes")) {
      return [`${app}.use(new Router().use(${guard(d)}).routes());`];
    }
    if (d.rare("guard-as-route")) {
      return [`${app}.use(new Router().all("${rest(d)}", ${guard(d)}).routes());`];
    }
    return random.oneOf(
      () => [`${app}.use(${guard(d)});`],
      () => [`${app}.use(${routes()});`],
      () => [`${app}.use(compose([${guard(d)}, ${routes()}]));`],
      () => [`${app}.use(mount(${at()}, ${routes()}));`],
      () => [`${app}.use(mount(${depth === 0 ? `${at()}, ${subApp(d)}` : routes()}));`],
      () => {
        const path = at();
        return [
          `${app}.use(mount(${path}, ${guard(d)}));`,
          `${app}.use(mount(${path}, ${routes()}));`,
        ];
      },
    );
  });
  const last = d.name("last");
  return [
    ...steps.flat(),
    `const ${last} = ${router(d, 0)};`,
    `${app}.use(${last}.routes()).use(${last}.allowedMethods());`,
  ];
}

export const koa: Generator = {
  name: "koa",
  exotic: [
    ...Object.keys(TWISTS),
    ...EXOTIC_PREFIXES,
    "exclusive",
    "strict",
    "ignores-case",
    "conditional-mount",
    "second-argument",
    "router-without-routes",
    "guard-as-route",
  ],
  write(d: Draft): void {
    const { random, sources } = d;
    if (random.chance(0.4)) d.aliases["koa-router"] = "koa-router12";
    const [name, version] = isOld(d) ? ["koa-router", "^12.0.0"] : ["@koa/router", "^15.0.0"];
    Object.assign(d.dependencies, { koa: "^3.0.0", [name]: version });
    sources.isCommonJs = random.chance(0.4);
    sources.offer("koa", "Koa");
    sources.offer(name, "Router");
    sources.offer("koa-mount", "mount");
    sources.offer("koa-compose", "compose");
    sources.share(d.file("app"), "app", ["const app = new Koa();", ...scope(d, "app", 0)]);
    sources.offer("node:http", null, "createServer");
    sources.add(
      d.file("main"),
      `${random.pick("app", "createServer(app.callback())")}.listen(3000);`,
    );
  },
};
