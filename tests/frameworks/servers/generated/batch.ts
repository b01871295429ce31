// Puts many apps in one temporary workspace, so that one inventory and one Bun process serve them.

import { spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { App } from "./draft.ts";
import type { Job, Observed } from "./observe.ts";
import { claims, type Stated } from "./stated.ts";
import { UNKNOWN } from "./urls.ts";

export interface Trial {
  app: App;
  stated: Stated;
  observed: Observed;
}

const PACKAGES = dirname(import.meta.dir);

export function tryBatch(framework: string, apps: App[]): Trial[] {
  const binary = process.env.AGENTSMAP_BINARY;
  if (!binary) throw new Error("AGENTSMAP_BINARY is not set: run `cargo xtask test`");
  // It lies below the packages, so that the apps find them.
  const folder = realpathSync(mkdtempSync(join(PACKAGES, ".sample-")));
  const root = join(folder, "workspace");
  try {
    writeWorkspace(root, apps);
    const listed: Stated[] = JSON.parse(run(folder, binary, "inventory", "--json")).apps;
    const stated = apps.map(
      (app): Stated =>
        listed.find((it) => it.root === rootOf(app)) ?? { root: "", routes: [], middleware: [] },
    );
    const jobs = apps.map(
      (app, at): Job => ({
        entry: join(root, rootOf(app), "src/app.js" in app.files ? "src/app.js" : "src/app.ts"),
        stated: claims(stated[at])
          .filter((it) => !it.url.includes(UNKNOWN))
          .map((it) => [it.method, it.url]),
      }),
    );
    write(join(folder, "jobs.json"), JSON.stringify(jobs));
    const script = join(import.meta.dir, "observe.ts");
    run(folder, process.execPath, "--no-install", script, framework, folder);
    const observed: Observed[] = JSON.parse(readFileSync(join(folder, "observed.json"), "utf8"));
    return apps.map((app, at) => ({ app, stated: stated[at], observed: observed[at] }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function rootOf(app: App): string {
  return `apps/${app.seed}`;
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function writeWorkspace(root: string, apps: App[]): void {
  write(join(root, "package.json"), '{"private":true,"workspaces":["apps/*"]}');
  write(join(root, "tsconfig.json"), '{"compilerOptions":{"experimentalDecorators":true}}');
  // It must not take this repository, which ignores it, for its own.
  mkdirSync(join(root, ".git"));
  for (const app of apps) {
    const own = join(root, rootOf(app));
    for (const [path, text] of Object.entries(app.files)) write(join(own, path), text);
    for (const [name, installed] of Object.entries(app.aliases)) {
      mkdirSync(join(own, "node_modules"), { recursive: true });
      const target = join(PACKAGES, "node_modules", installed);
      symlinkSync(target, join(own, "node_modules", name), "junction");
    }
  }
}

/** Gives stdout, and throws unless the status is 0. */
function run(folder: string, program: string, ...words: string[]): string {
  const home = join(folder, "home");
  const env = {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: home,
    USERPROFILE: home,
    APPDATA: home,
    LOCALAPPDATA: home,
    AGENTSMAP_DAEMON: "0",
    FEATURE_ON: "yes",
  };
  const cwd = join(folder, "workspace");
  const limits = { maxBuffer: 2 ** 28, timeout: 240_000 };
  const result = spawnSync(program, words, { cwd, env, encoding: "utf8", ...limits });
  if (result.status !== 0) {
    throw new Error(`${program} failed: ${result.error ?? ""}${result.stderr}`);
  }
  return result.stdout;
}
