// Random Express apps, in versions 4 and 5.

import { type Draft, EXOTIC_PREFIXES, type Generator } from "./draft.ts";
import { block } from "./sources.ts";

const isOld = (d: Draft): boolean => "express" in d.aliases;
const handler = (word: string): string => `(req, res) => res.send(answer("${word}"))`;
const check = (name: string): string =>
  `(req, res, next) => (allows("${name}") ? next() : res.sendStatus(401))`;

function guard(d: Draft): string {
  const name = d.name("guard");
  if (d.random.chance(0.8)) return d.helper(name, check(name));
  return `${d.helper(name, `(role) => ${check(name)}`)}("staff")`;
}

function wrapper(d: Draft, parameters: string): string {
  const name = d.name("guard");
  const body = `(allows("${name}") ? inner(req, res, next) : res.sendStatus(401))`;
  return d.helper(name, `${parameters} => (req, res, next) => ${body}`);
}

const rest = (d: Draft): string => (isOld(d) ? "*" : "*rest");
const optional = (d: Draft): string => (isOld(d) ? "/:id?" : "{/:id}");
const get = (r: string, word: string, tail = ""): string =>
  `${r}.get("/${word}${tail}", ${handler(word)});`;

/** Each adds to the router `r`, with a new word `w`. */
const TWISTS: Record<string, (d: Draft, r: string, w: string) => string[]> = {
  "conditional-guard": (d, r, w) => [
    d.random.oneOf(
      () => `if (${d.condition()}) ${r}.use(${guard(d)});`,
      () => `${d.condition()} && ${r}.use("/${w}", ${guard(d)});`,
      () => `${r}.use(${d.condition()} ? ${guard(d)} : ${guard(d)});`,
    ),
    get(r, w),
  ],
  "conditional-list": (d, r, w) => [
    `${r}.get("/${w}", ...(${d.condition()} ? [${guard(d)}] : []), ${handler(w)});`,
  ],
  "conditional-route": (d, r, w) => [`if (${d.condition()}) ${get(r, w)}`],
  "changed-list": (d, r, w) => [
    `const ${w}List = [${guard(d)}];`,
    `${w}List.${d.random.oneOf(
      () => `push(${guard(d)})`,
      () => "pop()",
    )};`,
    `${r}.get("/${w}", ${w}List, ${handler(w)});`,
  ],
  "narrow-guard": (d, r, w) => [
    `${r}.use("/${w}/${d.random.pick("7", ":id", "a/b")}", ${guard(d)});`,
    get(r, w, d.random.pick(optional(d), `/${rest(d)}`, "/:id")),
  ],
  "pattern-guard": (d, r, w) => [
    `${r}.use(${isOld(d) ? `"/${w}/:id(\\\\d+)"` : `/^\\/${w}\\/\\d+/`}, ${guard(d)});`,
    get(r, w, "/new"),
    get(r, w, "/:id"),
  ],
  "wildcard-guard": (d, r, w) => [
    `${r}.${d.random.pick("use", "all")}("/${w}/${rest(d)}", ${guard(d)});`,
    get(r, w),
    get(r, w, "/:id"),
  ],
  "method-middleware": (d, r, w) => [
    `${r}.post("/${d.random.pick(w, rest(d))}", ${guard(d)});`,
    get(r, w),
    `${r}.post("/${w}", ${handler(w)});`,
  ],
  "route-all": (d, r, w) => [
    `${r}.route("/${w}").get(${handler(w)}).all(${guard(d)}).post(${handler(w)});`,
  ],
  "handler-not-last": (d, r, w) => [
    `const ${w}Show = ${handler(w)};`,
    `const ${w}Failed = (error, req, res, next) => res.sendStatus(500);`,
    `${r}.get("/${w}", ${w}Show, ${d.random.chance(0.5) ? `${w}Failed` : guard(d)});`,
  ],
  "error-middleware": (_, r, w) => [
    `const ${w}Failed = (error, req, res, next) => res.sendStatus(500);`,
    `${r}.use("/${w}", ${w}Failed);`,
    get(r, w),
  ],
  "router-of-middleware": (d, r, w) => [
    `const ${w}Gate = express.Router();`,
    `${w}Gate.use("/staff", ${guard(d)});`,
    `${r}.use("/${w}", ${w}Gate);`,
    get(r, w, "/staff/list"),
    get(r, w, "/news"),
  ],
  "strict-routing": (d, r, w) => [
    `const ${w}Strict = express.Router({ strict: true });`,
    `${w}Strict.get("/${w}", ${guard(d)}, ${handler(w)});`,
    get(`${w}Strict`, w, "/"),
    `${r}.use(${w}Strict);`,
  ],
  "param-guard": (d, r, w) => [`${r}.param("key", ${guard(d)});`, get(r, w, "/:key"), get(r, w)],
  "regex-route": (_, r, w) => [`${r}.get(/^\\/${w}$/, ${handler(w)});`],
  "inline-guard": (_, r, w) => [`${r}.use("/${w}", ${check("inline")});`, get(r, w)],
  "curried-wrapper": (d, r, w) => [
    `${r}.get("/${w}", ${wrapper(d, "(role) => (inner)")}("staff")(${handler(w)}));`,
  ],
  "map-of-methods": (d, r, w) => [
    `for (const [method, run] of Object.entries({ get: ${handler(w)}, put: ${handler(w)} }))`,
    `  ${r}[method]("/${w}", ${guard(d)}, run);`,
  ],
  "computed-method": (_, r, w) => [`${r}["POST".toLowerCase()]("/${w}", ${handler(w)});`],
  "bound-call": (d, r, w) => [
    d.random.oneOf(
      () => `${r}.use.call(${r}, "/${w}", ${guard(d)});`,
      () => `Reflect.apply(${r}.use, ${r}, ["/${w}", ${guard(d)}]);`,
    ),
    get(r, w),
  ],
  "prefix-on-router": (_, r, w) => [
    `const ${w}Own = express.Router();`,
    `${w}Own.prefix = "/${w}";`,
    `${w}Own.get("/:id", ${handler(w)});`,
    `${r}.use(${w}Own.prefix, ${w}Own);`,
  ],
  "never-called": (d, r, w) => [`const ${w}Lock = () => ${r}.use(${guard(d)});`, get(r, w)],
};

function route(d: Draft, r: string): string[] {
  const { random } = d;
  const w = d.name("tea");
  const path = `/${w}${random.pick("", "", "/:id", "/:id/edit", optional(d), `/${rest(d)}`)}`;
  const chain = (): string => [...random.some(0, 2, () => guard(d)), handler(w)].join(", ");
  const plain = (): string[] => [`${r}.${d.method()}("${path}", ${chain()});`];
  if (random.chance(0.4)) return plain();
  return random.oneOf(
    () => [`${r}.get("${path}", ${chain()});`, `${r}.post("${path}", ${chain()});`],
    () => [`${r}.route("${path}").get(${chain()}).put(${chain()});`],
    () => [`${r}.get(["${path}", "/old${path}"], ${chain()});`],
    () => [`${r}.post("${path}", [${guard(d)}, ${guard(d)}], ${handler(w)});`],
    () => [`${r}.get("${path}", ${wrapper(d, "(inner)")}(${handler(w)}));`],
    () => [`${r}.all("${path}", ${chain()});`],
    () => [`${r}.use("/${w}", ${guard(d)});`, ...plain()],
    () => [...plain(), `${r}.use("/${w}", ${guard(d)});`],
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
  const make = d.rare("sub-app") ? "express()" : random.pick("express.Router()", "Router()");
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
  const use = (at: string[], what = child): string =>
    `${r}.use(${[...at, ...random.some(0, 1, () => guard(d)), what].join(", ")});`;
  if (!word) return [...before, use([])];
  const at = [d.prefix(word)];
  if (d.rare("guard-after-router")) return [...before, `${r}.use(${at}, ${child}, ${guard(d)});`];
  if (d.rare("conditional-mount")) return [...before, `if (${d.condition()}) ${use(at)}`];
  if (d.rare("router-behind-function")) {
    return [...before, use(at, `(req, res, next) => ${child}(req, res, next)`)];
  }
  if (r === "app" && child === name && before.length === 0 && sources.isCommonJs) {
    if (d.rare("require-from-dirname")) {
      const module = `require(__dirname + "/routes/${name}")`;
      return [use(at, sources.isDefault(name) ? module : `${module}.${name}`)];
    }
  }
  return [...before, use(at), ...(random.chance(0.15) ? [use([`"/again/${word}"`])] : [])];
}

/** With `word`, the router has a prefix of its own, and so can have routes without a word. */
function scope(d: Draft, r: string, depth: number, word: string | null): string[] {
  const { random } = d;
  const steps = random.some(2, depth === 0 ? 4 : 3, (): string[] => {
    const twist = d.twist(TWISTS);
    if (twist) return twist(d, r, d.name("tea"));
    if (random.chance(0.25)) return [`${r}.use(${guard(d)});`];
    return depth < 2 && random.chance(0.6 - depth * 0.3) ? mount(d, r, depth) : route(d, r);
  });
  const last = word ? [`${r}.get("${random.pick("/", "/:id")}", ${handler(word)});`] : route(d, r);
  return [...steps.flat(), ...last];
}

export const express: Generator = {
  name: "express",
  exotic: [
    ...Object.keys(TWISTS),
    ...EXOTIC_PREFIXES,
    "sub-app",
    "guard-after-router",
    "conditional-mount",
    "router-behind-function",
    "require-from-dirname",
  ],
  write(d: Draft): void {
    const { random, sources } = d;
    if (random.chance(0.3)) d.aliases.express = "express4";
    d.dependencies.express = isOld(d) ? "^4.0.0" : "^5.0.0";
    sources.isCommonJs = random.chance(0.4);
    sources.offer("express", "express", "Router");
    const lines = ["const app = express();"];
    if (random.chance(0.3)) lines.push("app.use(express.json());");
    lines.push(...scope(d, "app", 0, null));
    if (random.chance(0.3)) lines.push("app.use((req, res) => res.sendStatus(404));");
    if (random.chance(0.3)) lines.push("app.use((error, req, res, next) => res.sendStatus(500));");
    if (random.chance(0.5)) {
      sources.share(d.file("app"), "app", lines);
      sources.add(d.file("main"), "app.listen(3000);");
    } else {
      sources.share(d.file("app"), "build", [
        `function build() ${block([...lines, "return app;"])}`,
      ]);
      sources.add(d.file("main"), "build().listen(3000);");
    }
  },
};
