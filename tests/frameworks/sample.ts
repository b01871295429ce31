// A temporary copy of a framework's awkward app, for the framework and for us to read.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";

export interface Route {
  url: string;
  methods: string[] | null;
  file: string;
  kind: string;
}

export class Sample {
  readonly root: string;
  readonly #folder: string;

  /**
   * Copies `<framework>/sample`, or the folder `name` in it. The copy lies below the packages, since
   * bundlers refuse links to them.
   */
  constructor(framework: string, name = "") {
    this.#folder = realpathSync(mkdtempSync(join(framework, ".sample-")));
    this.root = join(this.#folder, "app");
    cpSync(join(framework, "sample", name), this.root, { recursive: true });
    // It must not take this repository, which ignores it, for its own.
    mkdirSync(join(this.root, ".git"));
  }

  /** Gives stdout, and throws unless the status is 0. */
  run(program: string, ...words: string[]): string {
    const home = join(this.#folder, "home");
    const env = {
      PATH: process.env.PATH,
      SystemRoot: process.env.SystemRoot,
      HOME: home,
      USERPROFILE: home,
      APPDATA: home,
      LOCALAPPDATA: home,
      CI: "true",
      NEXT_TELEMETRY_DISABLED: "1",
      ASTRO_TELEMETRY_DISABLED: "1",
    };
    const result = spawnSync(program, words, { cwd: this.root, env, encoding: "utf8" });
    if (result.status !== 0) {
      throw new Error(`${program} failed: ${result.error ?? ""}${result.stdout}${result.stderr}`);
    }
    return result.stdout;
  }

  ourRoutes(): Route[] {
    return this.ourApp().routes;
  }

  ourApp(): { routes: Route[]; procedures: { name: string; type: string }[] } {
    const binary = process.env.AGENTSMAP_BINARY;
    if (!binary) throw new Error("AGENTSMAP_BINARY is not set: run `cargo xtask test`");
    return JSON.parse(this.run(binary, "inventory", "--json")).apps[0];
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
