// An app while it is generated, and what all generators share.
//
// Two globals tell the judge what happened. A guard calls `allows` with its name. A handler calls
// `answer` with the last word of its URL, such as `tea3` or `shop4`. Words are unique, and no route
// hides another, so a word tells which stated route is that handler.

import { Random } from "./random.ts";
import { Sources } from "./sources.ts";

export interface Generator {
  name: "express" | "hono" | "fastify" | "elysia" | "nest" | "koa";
  /** The features that we need not understand, but must say nothing false about. */
  exotic: string[];
  /** Writes `src/app`, which exports `app` or `build`, and a program that starts it. */
  write(draft: Draft): void;
}

export interface App {
  seed: number;
  files: Record<string, string>;
  /** Empty if it has only ordinary features. */
  exotic: string[];
  /** The installed package that stands in for one that it imports. */
  aliases: Record<string, string>;
}

export class Draft {
  readonly sources = new Sources();
  readonly dependencies: Record<string, string> = {};
  readonly aliases: Record<string, string> = {};
  readonly used = new Set<string>();
  extension = "js";
  #count = 0;

  constructor(
    readonly random: Random,
    readonly allowed: string[],
  ) {}

  name(stem: string): string {
    return `${stem}${++this.#count}`;
  }

  file(name: string): string {
    return `src/${name}.${this.extension}`;
  }

  /** Whether to use this exotic feature here. */
  rare(feature: string): boolean {
    const isUsed = this.allowed.includes(feature) && this.random.chance(0.4);
    if (isUsed) this.used.add(feature);
    return isUsed;
  }

  /** Sometimes gives one of `ways`, which are exotic features by their names. */
  twist<Way>(ways: Record<string, Way>): Way | undefined {
    return Object.entries(ways).find(([feature]) => this.rare(feature))?.[1];
  }

  /** Declares a value beside the guards. */
  helper(name: string, value: string): string {
    return this.sources.share(this.file("guards"), name, [`const ${name} = ${value};`]);
  }

  /** Gives a condition that the source does not decide. Only `FEATURE_ON` is set. */
  condition(): string {
    return `process.env.${this.random.pick("FEATURE_ON", "FEATURE_OFF")} === "yes"`;
  }

  method(): string {
    return this.random.pick("get", "get", "post", "put", "patch", "delete");
  }

  /** Gives an expression for a prefix that ends in `word`, or in a parameter after it. */
  prefix(word: string): string {
    const { random } = this;
    const path = random.pick(`/${word}`, `/${word}`, `/api/${word}`, `/${word}/:org`);
    const constant = (value: string): string => {
      const name = this.name("PATH");
      return this.sources.share(this.file("paths"), name, [`const ${name} = ${value};`]);
    };
    if (this.rare("computed-prefix")) {
      return random.oneOf(
        () => `"${path.toUpperCase()}".toLowerCase()`,
        () => `["", "${word}"].join("/")`,
        () => `new Map([["at", "${path}"]]).get("at")`,
        () => `JSON.parse('{"at":"${path}"}').at`,
        () => `"/old".replace("old", "${word}")`,
        () => `(${this.condition()} ? "${path}" : "/other${path}")`,
      );
    }
    if (this.rare("changed-prefix")) {
      const name = constant(`{ at: "/old" }`);
      this.sources.add(this.file("paths"), `${name}.at = "${path}";`);
      return `${name}.at`;
    }
    if (random.chance(0.7)) return `"${path}"`;
    return random.oneOf(
      () => constant(`"${path}"`),
      () => `${constant(`{ at: "${path}" }`)}.at`,
      () => `\`\${${constant('"/v1"')}}${path}\``,
      () => constant(`process.env.${this.name("PREFIX_")} ?? "${path}"`),
    );
  }
}

/** The features of `Draft.prefix`. */
export const EXOTIC_PREFIXES = ["computed-prefix", "changed-prefix"];

/** Gives the seeds up to `count`, and as many more as it takes to use every exotic feature. */
export function seedsOf(generator: Generator, count: number): number[] {
  const first = Array.from({ length: count }, (_, at) => at + 1);
  return [...new Set([...first, ...generator.exotic.map((_, at) => (at + 1) * 3)])];
}

/** Every third seed has an exotic feature. They take turns, so that few apps cover them all. */
export function generate(generator: Generator, seed: number): App {
  const random = new Random(seed);
  const { exotic } = generator;
  const allowed = seed % 3 === 0 ? [exotic[(seed / 3) % exotic.length]] : [];
  // The first round has one feature to an app, which shows best what is at fault.
  if (allowed.length > 0 && seed / 3 > exotic.length) {
    allowed.push(...random.some(0, 2, () => random.pick(...exotic)));
  }
  for (let attempt = 0; attempt < 1000; attempt++) {
    const draft = new Draft(random, allowed);
    generator.write(draft);
    if (allowed.length > 0 && !draft.used.has(allowed[0])) continue;
    const manifest = {
      name: `app-${seed}`,
      type: draft.sources.isCommonJs ? "commonjs" : "module",
      scripts: { start: `bun ${draft.file("main")}` },
      dependencies: draft.dependencies,
    };
    const files = { "package.json": `${JSON.stringify(manifest)}\n`, ...draft.sources.render() };
    return { seed, files, exotic: [...draft.used].sort(), aliases: draft.aliases };
  }
  throw new Error(`The generator for ${generator.name} never uses ${allowed[0]}`);
}
