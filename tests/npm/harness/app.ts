// A fresh app outside the checkout, with the packed tarballs installed, and a temporary user.

import { afterAll } from "bun:test";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { Process, type Result } from "./process.ts";

export const TESTS = join(import.meta.dir, "../..");
export const PEER = process.env.PATTIES_PEER || undefined;
export const PLATFORM_PACKAGE = `@agentsmap/${process.platform}-${process.arch}`;

const packed = process.env.AGENTSMAP_TARBALLS;
if (!packed) throw new Error("the packages are not packed: run `cargo xtask test --only-npm`");
const TARBALLS = [...new Bun.Glob("*.tgz").scanSync({ cwd: packed, absolute: true })];

type Variables = Record<string, string>;

export class App {
  readonly #sandbox = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "agentsmap-npm-")));
  readonly #started: Process[] = [];
  readonly root = join(this.#sandbox, "my app");

  /** Call it at the top of a test file. It is removed after the file's last test. */
  static async install(installer: "npm" | "bun"): Promise<App> {
    const app = new App();
    afterAll(() => app.#remove());
    app.write({
      "package.json": JSON.stringify({ name: "shop", type: "module" }),
      "patties.config.ts": config("{}"),
      "app/routes/index.tsx": "export default function Home() { return <main>Home</main>; }",
      "app/tools/brew.ts": tool("brew"),
    });
    // As for a user today, the registry has none of the platforms' packages.
    const registry = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: () => Response.json({}, { status: 404 }),
    });
    const add = installer === "npm" ? ["npm", "install", "--no-audit"] : ["bun", "add"];
    const result = await app.run([...add, "-D", "--registry", registry.url.href, ...TARBALLS]);
    await registry.stop();
    if (result.status !== 0) throw new Error(`${installer} failed:\n${result.stderr}`);

    // Copies, since `patties dev` refuses a React that it reaches by two paths.
    const modules = PEER ?? join(TESTS, "node_modules");
    for (const name of ["patties", "zod", "react", ...(PEER ? ["react-dom", "scheduler"] : [])]) {
      const options = { recursive: true, dereference: true };
      fs.cpSync(join(modules, name), app.path(`node_modules/${name}`), options);
    }
    return app;
  }

  run(command: string[], variables: Variables = {}): Promise<Result> {
    return this.start(command, variables).ended;
  }

  start(command: string[], variables: Variables = {}): Process {
    const started = new Process(command, this.root, this.environment(variables));
    this.#started.push(started);
    return started;
  }

  environment(variables: Variables = {}): Variables {
    return {
      PATH: [join(TESTS, "node_modules/.bin"), process.env.PATH].join(delimiter),
      HOME: join(this.#sandbox, "home"),
      npm_config_update_notifier: "false",
      DO_NOT_TRACK: "1",
      CI: "true",
      ...variables,
    };
  }

  /** Runs a module that prints JSON. */
  async evaluate(runtime: string, source: string, variables: Variables = {}): Promise<unknown> {
    this.write({ "script.mjs": source });
    const { status, stdout, stderr } = await this.run([runtime, "script.mjs"], variables);
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** A shell script to use as the binary. */
  fakeBinary(script: string): Variables {
    const path = join(this.#sandbox, "fake-binary");
    fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { AGENTSMAP_BINARY: path };
  }

  /** The ids of the native processes that watch this app. */
  async watchers(): Promise<number[]> {
    const binary = this.path(`node_modules/${PLATFORM_PACKAGE}/bin/agentsmap`);
    const lines = (await Bun.$`ps -A -ww -o pid=,args=`.text()).split("\n");
    return lines
      .filter((line) => line.includes(`${binary} watch`))
      .map((line) => parseInt(line, 10));
  }

  path(file: string): string {
    return join(this.root, file);
  }

  /** Empty if there is no such file. */
  read(file: string): string {
    return fs.existsSync(this.path(file)) ? fs.readFileSync(this.path(file), "utf8") : "";
  }

  write(files: Record<string, string>): void {
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), text);
    }
  }

  remove(...files: string[]): void {
    for (const file of files) fs.rmSync(this.path(file), { recursive: true, force: true });
  }

  /** Ends whatever a test left running. */
  async stop(): Promise<void> {
    await Promise.all(this.#started.splice(0).map((started) => started.stop()));
  }

  async #remove(): Promise<void> {
    await this.stop();
    fs.rmSync(this.#sandbox, { recursive: true, force: true });
  }
}

export const AGENTSMAP = "node_modules/.bin/agentsmap";

export function config(literal: string): string {
  return `import { withAgentsmap } from "agentsmap/patties";
    import { defineConfig } from "patties/config";
    export default withAgentsmap(defineConfig(${literal}));`;
}

export function tool(name: string): string {
  return `import { defineTool } from "patties/ai";
    import { z } from "zod";
    export default defineTool({
      name: "${name}", description: "Makes tea", input: z.object({ cups: z.number() }), handler() {},
    });`;
}

/** The source of a plugin that adds a line with its name to the manifest. */
export function signing(name: string): string {
  return `{ name: "${name}", compat: "*", hooks: {
    onAgentsMdGenerate: async ({ markdown }) => ({ markdown: markdown + "Signed ${name}\\n" }),
  } }`;
}

export function signatures(markdown: unknown): string[] {
  return String(markdown).match(/(?<=^Signed )\w+/gm) ?? [];
}
