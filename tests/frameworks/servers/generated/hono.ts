// Random Hono apps.

import { type Draft, EXOTIC_PREFIXES, type Generator } from "./draft.ts";
import { block } from "./sources.ts";

const handler = (word: string): string => `(c) => c.text(answer("${word}"))`;
const check = (name: string): string =>
  `async (c, next) => (allows("${name}") ? await next() : c.text("no", 401))`;
const get = (r: string, word: string, tail = ""): string =>
  `${r}.get("/${word}${tail}", ${handler(word)});`;

function guard(d: Draft): string {
  const name = d.name("guard");
  return d.random.oneOf(
    () => d.helper(name, check(name)),
    () => d.helper(name, `createMiddleware(${check(name)})`),
    () => `${d.helper(name, `(role) => ${check(name)}`)}("staff")`,
  );
}

/** Each adds to the router `r`, with a new word `w`. */
const TWISTS: Record<string, (d: Draft, r: string, w: string) => string[]> = {
  "conditional-guard": (d, r, w) => [
    d.random.oneOf(
      () => `if (${d.condition()}) ${r}.use(${guard(d)});`,
      () => `${d.condition()} && ${r}.use("/${w}", ${guard(d)});`,
      () => `${r}.use("*", ${d.condition()} ? ${guard(d)} : ${guard(d)});`,
    ),
    get(r, w),
  ],
  "conditional-route": (d, r, w) => [`if (${d.condition()}) ${get(r, w)}`],
  "pattern-guard": (d, r, w) => [
    `${r}.use("/${w}/:id{[0-9]+}", ${guard(d)});`,
    get(r, w, "/new"),
    get(r, w, "/:id"),
  ],
  "narrow-guard": (d, r, w) => [
    `${r}.use("/${w}${d.random.pick("/:id", "/7", "", "/a/*")}", ${guard(d)});`,
    get(r, w, d.random.pick("/*", "/:id?")),
  ],
  "slash-guard": (d, r, w) => [`${r}.use("/${w}/", ${guard(d)});`, get(r, w)],
  "star-first": (d, r, w) => [
    `${r}.use("/*/staff/*", ${guard(d)});`,
    get(r, w, "/staff/list"),
    get(r, w, "/home"),
  ],
  "star-in-segment": (d, r, w) => [
    `${r}.use("/${w}*", ${guard(d)});`,
    get(r, w),
    get(r, w, "/:id"),
  ],
  "method-middleware": (d, r, w) => [
    d.random.oneOf(
      () => `${r}.post("${d.random.pick("*", `/${w}`, `/${w}/*`)}", ${guard(d)});`,
      () => `${r}.on(["POST", "PUT"], "/${w}/*", ${guard(d)});`,
    ),
    get(r, w),
    `${r}.post("/${w}", ${handler(w)});`,
  ],
  "pattern-route": (d, r, w) => [
    `${r}.use("/${w}/:id", ${guard(d)});`,
    get(r, w, d.random.pick("/:id{[0-9]+}", "/:path{.+}")),
  ],
  "handler-not-last": (d, r, w) => [
    `const ${w}Show = ${handler(w)};`,
    `${r}.get("/${w}", ${w}Show, ${guard(d)});`,
  ],
  "path-from-use": (d, r, w) => [`${r}.use("/${w}", ${guard(d)}).get(${handler(w)});`],
  combine: (d, r, w) => [
    `${r}.use("/${w}/*", ${d.random.oneOf(
      () => `except((c) => c.req.path.endsWith("/open"), ${guard(d)})`,
      () => `some(${guard(d)}, ${guard(d)})`,
      () => `every(${guard(d)}, ${guard(d)})`,
    )});`,
    get(r, w, "/open"),
    get(r, w, "/shut"),
  ],
  "create-handlers": (d, r, w) => [
    `${r}.get("/${w}", ...createFactory().createHandlers(${guard(d)}, ${handler(w)}));`,
  ],
  "router-of-middleware": (d, r, w) => [
    `${r}.route("/${w}", new Hono().use("/staff/*", ${guard(d)}));`,
    get(r, w, "/staff/list"),
    get(r, w, "/news"),
  ],
  "added-after-mount": (d, r, w) => [
    `const ${w}Late = new Hono();`,
    get(`${w}Late`, w, "/early"),
    `${r}.route("/", ${w}Late);`,
    `${w}Late.use(${guard(d)});`,
    get(`${w}Late`, w, "/late"),
  ],
  "base-path-dropped": (d, r, w) => [
    `${r}.basePath("/unused").use(${guard(d)});`,
    get(`${r}.basePath("/side")`, w),
    get(r, w),
  ],
  "inline-guard": (_, r, w) => [`${r}.use("/${w}", ${check("inline")});`, get(r, w)],
  "computed-method": (_, r, w) => [`${r}.on("post".toUpperCase(), "/${w}", ${handler(w)});`],
  "curried-wrapper": (d, r, w) => {
    const name = d.name("guard");
    d.helper(
      name,
      `(role) => (inner) => (c) => (allows("${name}") ? inner(c) : c.text("no", 401))`,
    );
    return [`${r}.get("/${w}", ${name}("staff")(${handler(w)}));`];
  },
  openapi: (d, r, w) => {
    d.dependencies["@hono/zod-openapi"] = "^1.0.0";
    const config = `method: "get", path: "/${w}/{id}", middleware: [${guard(d)}], responses: {}`;
    return [
      `${r}.route("/", new OpenAPIHono().openapi(createRoute({ ${config} }), ${handler(w)}));`,
    ];
  },
};

function route(d: Draft, r: string): string[] {
  const { random } = d;
  const w = d.name("tea");
  const path = `/${w}${random.pick("", "", "/:id", "/:id/edit", "/:id?", "/*")}`;
  const chain = (): string => [...random.some(0, 2, () => guard(d)), handler(w)].join(", ");
  const plain = (): string[] => [`${r}.${d.method()}("${path}", ${chain()});`];
  if (random.chance(0.4)) return plain();
  return random.oneOf(
    () => [`${r}.get("${path}", ${chain()}).post("${path}", ${chain()});`],
    () => [`${r}.get("${path}", ${chain()}).put(${chain()});`],
    () => [`${r}.on(["PUT", "DELETE"], ["${path}", "/old${path}"], ${chain()});`],
    () => [`${r}.all("${path}", ${chain()});`],
    () => [`${r}.use("/${w}/*", ${guard(d)});`, ...plain()],
    () => [`${r}.use("/${w}", ${guard(d)});`, get(r, w), get(r, w, "/:id")],
    () => [...plain(), `${r}.use("/${w}/*", ${guard(d)});`],
    () => [`for (const at of ["/${w}/a", "/${w}/b"]) ${r}.get(at, ${chain()});`],
  );
}

function mount(d: Draft, r: string, depth: number): string[] {
  const { random, sources } = d;
  const name = d.name("router");
  const file = d.file(`routes/${name}`);
  if (random.chance(0.15)) {
    const lines = [`function ${name}(on) ${block(scope(d, "on", depth + 1, null))}`];
    return [`${sources.share(file, name, lines)}(${r});`];
  }
  const word = random.chance(0.8) ? d.name("shop") : null;
  const hasBase = word !== null && random.chance(0.3);
  const make = hasBase ? `new Hono().basePath(${d.prefix(word)})` : "new Hono()";
  const body = (it: string): string[] => [
    `const ${it} = ${make};`,
    ...scope(d, it, depth + 1, word),
  ];
  const before: string[] = [];
  const child = random.oneOf(
    () => sources.share(file, name, body(name), random.chance(0.5)),
    () => {
      const lines = [`function ${name}() ${block([...body("made"), "return made;"])}`];
      return `${sources.share(file, name, lines)}()`;
    },
    () => {
      before.push(...body(name));
      return name;
    },
  );
  const line = `${r}.route(${word && !hasBase ? d.prefix(word) : '"/"'}, ${child});`;
  if (d.rare("conditional-mount")) return [...before, `if (${d.condition()}) ${line}`];
  const again = word && random.chance(0.15) ? [`${r}.route("/again/${word}", ${child});`] : [];
  return [...before, line, ...again];
}

/** With `word`, the router has a prefix of its own, and so can have routes without a word. */
function scope(d: Draft, r: string, depth: number, word: string | null): string[] {
  const { random } = d;
  const steps = random.some(2, depth === 0 ? 4 : 3, (): string[] => {
    const twist = d.twist(TWISTS);
    if (twist) return twist(d, r, d.name("tea"));
    if (random.chance(0.25)) return [`${r}.use(${random.pick("", '"*", ', '"/*", ')}${guard(d)});`];
    return depth < 2 && random.chance(0.6 - depth * 0.3) ? mount(d, r, depth) : route(d, r);
  });
  const last = word ? [`${r}.get("${random.pick("/", "/:id")}", ${handler(word)});`] : route(d, r);
  return [...steps.flat(), ...last];
}

export const hono: Generator = {
  name: "hono",
  exotic: [...Object.keys(TWISTS), ...EXOTIC_PREFIXES, "conditional-mount", "not-strict"],
  write(d: Draft): void {
    const { random, sources } = d;
    d.dependencies.hono = "^5.0.0";
    d.extension = random.pick("js", "ts");
    sources.offer("hono", null, "Hono");
    sources.offer("hono/cors", null, "cors");
    sources.offer("hono/combine", null, "except", "some", "every");
    sources.offer("hono/factory", null, "createFactory", "createMiddleware");
    sources.offer("@hono/zod-openapi", null, "OpenAPIHono", "createRoute");
    const options = d.rare("not-strict") ? "{ strict: false }" : "";
    const base = random.chance(0.25) ? `.basePath(${d.prefix(d.name("shop"))})` : "";
    const lines = [`const app = new Hono(${options})${base};`];
    if (random.chance(0.3)) lines.push("app.use(cors());");
    lines.push(...scope(d, "app", 0, null));
    if (random.chance(0.3)) lines.push('app.notFound((c) => c.text("none", 404));');
    if (random.chance(0.3)) lines.push('app.onError((error, c) => c.text("failed", 500));');
    sources.share(d.file("app"), "app", lines);
    sources.add(
      d.file("main"),
      random.pick("export default app;", "Bun.serve({ fetch: app.fetch });"),
    );
  },
};
