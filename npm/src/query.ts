// Asks the binary about one app.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { describe, start } from "./binary.js";
import { type Config, unwrapped } from "./config.js";
import { messageOf } from "./failure.js";
import type { Diagnostic } from "./inventory.generated.js";

const CONFIGS = ["patties.config.ts", "patties.config.js", "patties.config.mjs"];
const APP_ENTRIES = ["routes", "islands", "agents", "tools", "jobs", "middleware.ts"];

export async function query<T>(command: string[], appDir: string, config: Config): Promise<T> {
  try {
    const folder = resolve(appDir);
    if (!existsSync(folder)) throw new Error(`there is no folder ${folder}`);
    const replaced = JSON.stringify(overrides(folder, config));
    const output = await run([...command, "--json", "--overrides", replaced, folder]);
    const answer: T & { diagnostics: Diagnostic[] } = JSON.parse(output);
    // A failed module costs one row. A failed config leaves nothing to trust.
    const broken = answer.diagnostics.find(({ code }) => code === "config-failed");
    if (broken) throw new Error(`${broken.file}:${broken.line}: ${broken.message}`);
    return answer;
  } catch (cause) {
    throw new Error(`agentsmap: ${messageOf(cause)}`, { cause });
  }
}

async function run(args: string[]): Promise<string> {
  const { child, ended } = start(args, ["ignore", "pipe", "pipe"], { NO_COLOR: "1" });
  const [ending, output, log] = await Promise.all([
    ended,
    text(child.stdout as Readable),
    text(child.stderr as Readable),
  ]);
  // Status 1 is a finding, which still comes with an answer.
  if (output && (ending.status === 0 || ending.status === 1)) return output;
  throw new Error(log.trim().replace(/^error: /, "") || `the binary ${describe(ending)}`);
}

function overrides(folder: string, { appDir, env, secrets, plugins }: Config) {
  return {
    appDir: appFolder(folder, appDir),
    required: env && (env.required ?? []),
    public: env && [...(env.public ?? []), ...(env.optional ?? [])],
    secrets,
    plugins: plugins && unwrapped(plugins).map(({ name }) => name),
  };
}

/** Undefined where the project's own config decides. */
function appFolder(folder: string, configured: string | undefined): string | undefined {
  const holds = (name: string) => existsSync(join(folder, name));
  if (CONFIGS.some(holds)) return configured && resolve(folder, configured);
  const inner = resolve(folder, configured ?? "app");
  const isRoot = existsSync(inner) && (holds("package.json") || !APP_ENTRIES.some(holds));
  return isRoot ? inner : folder;
}
