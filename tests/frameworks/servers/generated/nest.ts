// Random NestJS apps.

import { type Draft, EXOTIC_PREFIXES, type Generator } from "./draft.ts";
import { block } from "./sources.ts";

/** What a controller's module, and the root, need to know of it. */
interface Made {
  name: string;
  word: string;
}

function declare(d: Draft, stem: string, member: (name: string) => string): string {
  const name = d.name(stem);
  const lines = ["@Injectable()", `export class ${name} { ${member(name)} }`];
  d.sources.add(d.file("guards"), ...lines);
  d.sources.offer(d.file("guards"), null, name);
  return name;
}

const guard = (d: Draft): string =>
  declare(d, "Guard", (it) => `canActivate() { return allows("${it}"); }`);
const interceptor = (d: Draft): string =>
  declare(
    d,
    "Guard",
    (it) => `intercept(context, next) { allows("${it}"); return next.handle(); }`,
  );
const middleware = (d: Draft): string =>
  declare(d, "Guard", (it) => `use(req, res, next) { if (allows("${it}")) next(); }`);

function expressGuard(d: Draft): string {
  const name = d.name("guard");
  return d.helper(name, `(req, res, next) => (allows("${name}") ? next() : res.sendStatus(401))`);
}

/** Declares a decorator that is named after the guard that it adds. */
function decorator(d: Draft, value: (guard: string) => string): string {
  const name = guard(d);
  return d.helper(`With${name}`, value(name));
}

const DECORATORS: Record<string, (d: Draft) => string> = {
  "conditional-decorator": (d) => `@UseGuards(...(${d.condition()} ? [${guard(d)}] : []))`,
  "composed-decorator": (d) =>
    `@${decorator(d, (it) => `() => applyDecorators(UseGuards(${it}))`)}()`,
  "decorator-with-switch": (d) => {
    const name = decorator(d, (it) => `(on) => (on ? UseGuards(${it}) : SetMetadata("open", 1))`);
    return `@${name}(${d.random.pick("true", "false")})`;
  },
  interceptor: (d) => `@UseInterceptors(${interceptor(d)})`,
};

function decorators(d: Draft): string[] {
  const twist = d.twist(DECORATORS);
  if (twist) return [twist(d)];
  if (d.random.chance(0.6)) return [];
  return d.random.oneOf(
    () => [`@UseGuards(${guard(d)})`],
    () => [`@UseGuards(${guard(d)}, new ${guard(d)}())`],
    () => [`@UseGuards(${guard(d)})`, `@UseGuards(${guard(d)})`],
  );
}

const member = (name: string, word: string): string => `${name}() { return answer("${word}"); }`;

function method(d: Draft, hasVersions: boolean): string {
  const { random } = d;
  const w = d.name("tea");
  const path = `${random.pick("", "/")}${w}${random.pick("", "", "/:id", "/:id/edit", "/*rest", "{/:id}")}`;
  const paths = random.chance(0.1) ? `["${path}", "old/${w}"]` : `"${path}"`;
  const verb = random.pick("Get", "Get", "Post", "Put", "Patch", "Delete", "All");
  const version = hasVersions && random.chance(0.2) ? ['@Version("3")'] : [];
  return [`@${verb}(${paths})`, ...version, ...decorators(d), member(w, w)].join(" ");
}

function controller(d: Draft, hasVersions: boolean): Made {
  const { random, sources } = d;
  const name = d.name("Things");
  const word = d.name("shop");
  const lines: string[] = [];
  const members = random.some(1, 3, () => method(d, hasVersions));
  let base = "";
  if (d.rare("base-class")) {
    const w = d.name("tea");
    const inherited = [
      method(d, hasVersions),
      `@Get("${w}") @UseGuards(${guard(d)}) ${member(w, w)}`,
    ];
    lines.push(`@UseGuards(${guard(d)})`, `abstract class ${name}Base ${block(inherited)}`);
    // An override drops the decorators of what it overrides.
    members.push(random.pick("", member(w, w), `@Post("${w}") ${member(w, w)}`));
    base = ` extends ${name}Base`;
  } else if (d.rare("mixin")) {
    const made = [`@UseGuards(${guard(d)})`, `class Made ${block([method(d, hasVersions)])}`];
    lines.push(`function ${name}Mixin() ${block([...made, "return Made;"])}`);
    base = ` extends ${name}Mixin()`;
  }
  if (d.rare("handler-takes-next")) {
    const w = d.name("tea");
    members.push(`@Get("${w}") count(@Next() next) { next(); }`, `@Get("${w}") ${member(w, w)}`);
  }
  if (d.rare("two-verbs")) {
    const w = d.name("tea");
    members.push(`@Get("${w}/a") @Post("${w}/b") ${member(w, w)}`);
  }
  // Inherited routes come last, where a parameter would hide them.
  const parameter = random.pick("", base ? "" : '":id"');
  members.push([`@Get(${parameter})`, ...decorators(d), member("own", word)].join(" "));
  const path = random.chance(0.5) ? `"${word}"` : d.prefix(word);
  let options = path;
  if (d.rare("host")) options = `{ host: "shop.example.test", path: ${path} }`;
  else if (random.chance(0.3)) {
    options = `{ path: ${path}, version: ${random.pick('"2"', '["1", "2"]', "VERSION_NEUTRAL")} }`;
  }
  lines.push(`@Controller(${options})`, ...decorators(d), `class ${name}${base} ${block(members)}`);
  sources.share(d.file(`${word}.controller`), name, lines);
  return { name, word };
}

/** Each gives what follows `consumer.apply(…)`. */
const CONFIGURE: Record<string, (d: Draft, made: Made) => string> = {
  "configure-controller": (_, it) => `.forRoutes(${it.name})`,
  "configure-all": (d) => `.forRoutes("${d.random.pick("*", "{*all}")}")`,
  "configure-path": (d, it) => `.forRoutes("${it.word}${d.random.pick("", "/*rest", "/:id")}")`,
  "configure-method": (_, it) =>
    `.forRoutes({ path: "${it.word}/*rest", method: RequestMethod.GET })`,
  "configure-exclude": (_, it) => `.exclude("${it.word}", "${it.word}/7").forRoutes(${it.name})`,
};

function module(d: Draft, depth: number, hasVersions: boolean, all: Made[]): string {
  const { random, sources } = d;
  const name = d.name("Part");
  const made = random.some(1, depth === 0 ? 1 : 2, () => controller(d, hasVersions));
  all.push(...made);
  const children = random.some(0, 2 - depth, () => module(d, depth + 1, hasVersions, all));
  const imports = children.map((it) => {
    if (it.includes("(")) return it;
    if (d.rare("conditional-module")) return `...(${d.condition()} ? [${it}] : [])`;
    if (d.rare("forward-ref")) return `forwardRef(() => ${it})`;
    if (d.rare("router-module-children")) {
      return `${it}, RouterModule.register([{ path: "top", children: [{ path: "in", module: ${it} }] }])`;
    }
    const route = `RouterModule.register([{ path: "${d.name("shop")}", module: ${it} }])`;
    return random.chance(0.25) ? `${it}, ${route}` : it;
  });
  if (depth === 0 && d.used.has("config-service")) {
    imports.push("ConfigModule.forRoot({ ignoreEnvFile: true, load: [settings] })");
  }
  const providers: string[] = [];
  const global = (): string => `{ provide: APP_GUARD, useClass: ${guard(d)} }`;
  if (random.chance(0.15)) providers.push(global());
  if (d.rare("conditional-provider")) providers.push(`...(${d.condition()} ? [${global()}] : [])`);
  if (d.rare("provider-factory")) {
    providers.push(`{ provide: APP_GUARD, useFactory: () => new ${guard(d)}() }`);
  }
  if (d.rare("guard-only-provided")) providers.push(guard(d));
  const fields = `imports: [${imports.join(", ")}], controllers: [${made.map((it) => it.name).join(", ")}], providers: [${providers.join(", ")}]`;
  const configure = d.twist(CONFIGURE)?.(d, made[0]);
  const members = configure
    ? [`configure(consumer) { consumer.apply(${middleware(d)})${configure}; }`]
    : [];
  const isDynamic = depth > 0 && d.rare("dynamic-module");
  if (isDynamic) members.push(`static register() { return { module: ${name}, ${fields} }; }`);
  sources.share(d.file(`${name.toLowerCase()}.module`), name, [
    `@Module({ ${isDynamic ? "" : fields} })`,
    `class ${name} ${members.length > 0 ? block(members) : "{}"}`,
  ]);
  return isDynamic ? `${name}.register()` : name;
}

const SET_UP: Record<string, (d: Draft, made: Made) => string> = {
  "conditional-guard": (d) => `if (${d.condition()}) app.useGlobalGuards(new ${guard(d)}());`,
  "conditional-prefix": (d) => `if (${d.condition()}) app.setGlobalPrefix("maybe");`,
  "express-middleware": (d, it) =>
    `app.use(${d.random.pick("", `"/${it.word}", `)}${expressGuard(d)});`,
  "adapter-route": (d) => {
    const w = d.name("tea");
    return `app.getHttpAdapter().get("/${w}", (req, res) => res.send(answer("${w}")));`;
  },
  "exclusion-pattern": (d, it) =>
    `app.setGlobalPrefix("api", { exclude: ["${it.word}/${d.random.pick("{*rest}", "*rest", ":key")}"] });`,
  "version-prefix": (d) =>
    `app.enableVersioning({ type: VersioningType.URI, prefix: ${d.random.pick("false", '"r"')}, defaultVersion: "1" });`,
  "header-versions": () =>
    'app.enableVersioning({ type: VersioningType.CUSTOM, extractor: () => ["3", "2", "1"] });',
};

function configuredPrefix(d: Draft): string {
  const value = 'registerAs("app", () => ({ prefix: process.env.API_PREFIX ?? "api" }))';
  d.dependencies["@nestjs/config"] = "^12.0.0";
  d.sources.share(d.file("settings"), "settings", [`const settings = ${value};`]);
  return `app.get(ConfigService).${d.random.pick(
    'get("app.prefix")',
    'getOrThrow("app.prefix", { infer: true })',
    'get("app.prefix", "unused")',
    'get("UNSET_PREFIX", "fallback")',
  )}`;
}

export const nest: Generator = {
  name: "nest",
  exotic: [
    ...[DECORATORS, CONFIGURE, SET_UP].flatMap(Object.keys),
    ...EXOTIC_PREFIXES,
    "base-class",
    "mixin",
    "handler-takes-next",
    "two-verbs",
    "host",
    "conditional-module",
    "forward-ref",
    "router-module-children",
    "conditional-provider",
    "provider-factory",
    "guard-only-provided",
    "dynamic-module",
    "config-service",
    "specificity",
  ],
  write(d: Draft): void {
    const { random, sources } = d;
    d.extension = "ts";
    for (const it of ["common", "core", "platform-express"])
      d.dependencies[`@nestjs/${it}`] = "^12.0.0";
    const common = `All Controller Delete Get Injectable Module Next Patch Post Put RequestMethod
      SetMetadata UseGuards UseInterceptors VERSION_NEUTRAL Version VersioningType applyDecorators
      forwardRef`;
    sources.offer("@nestjs/common", null, ...common.split(/\s+/));
    sources.offer("@nestjs/core", null, "APP_GUARD", "NestFactory", "RouterModule");
    sources.offer("@nestjs/config", null, "ConfigModule", "ConfigService", "registerAs");
    const configured = d.rare("config-service") ? configuredPrefix(d) : null;
    const hasVersions = random.chance(0.35);
    const all: Made[] = [];
    const root = module(d, 0, hasVersions, all);
    const strategy = d.rare("specificity") ? ', routeResolutionStrategy: "specificity"' : "";
    const options = `{ logger: false, abortOnError: false${strategy} }`;
    const lines = [`const app = await NestFactory.create(${root}, ${options});`];
    if (configured) lines.push(`app.setGlobalPrefix(${configured});`);
    else if (random.chance(0.6)) {
      const { word } = random.pick(...all);
      const exclusion = random.pick(
        "",
        `, { exclude: ["${word}"] }`,
        `, { exclude: [{ path: "${word}", method: RequestMethod.${random.pick("GET", "POST")} }] }`,
      );
      lines.push(`app.setGlobalPrefix(${d.prefix(d.name("shop"))}${exclusion});`);
    }
    if (hasVersions) {
      const fallback = random.pick("", ', defaultVersion: "1"');
      lines.push(`app.enableVersioning({ type: VersioningType.URI${fallback} });`);
    }
    if (random.chance(0.3)) lines.push(`app.useGlobalGuards(new ${guard(d)}());`);
    const twist = d.twist(SET_UP);
    if (twist) lines.push(twist(d, random.pick(...all)));
    const build = `async function build() ${block([...lines, "return app;"])}`;
    sources.share(d.file("app"), "build", [build]);
    sources.add(d.file("main"), "const server = await build();", "await server.listen(3000);");
  },
};
