// What the wrapper's hooks do.

import type { StdioOptions } from "node:child_process";
import { resolve } from "node:path";
import { describe, start } from "../binary.js";

type Warn = (error: unknown) => void;

const SHOWN: StdioOptions = ["ignore", "inherit", "inherit"];
const ASKED_TO_STOP = ["SIGINT", "SIGTERM", "SIGHUP"];
const WATCHING = Symbol.for("agentsmap.watching");
const state = globalThis as { [WATCHING]?: boolean };

/** The flag saves a process on most reloads. Where Bun wipes it, `--single` ends the newcomer. */
export function watch(warn: Warn): void {
  const { NODE_ENV, PATTIES_ENV } = process.env;
  if (state[WATCHING] || NODE_ENV === "production" || PATTIES_ENV === "production") return;

  // `patties dev` is two processes, and either may be killed. An orphan's parent is 1.
  const followed = process.ppid > 1 ? [process.pid, process.ppid] : [process.pid];
  const follow = followed.flatMap((pid) => ["--follow", String(pid)]);
  const { child, ended } = start(["watch", "--single", ...follow, root()], SHOWN);
  child.unref();
  state[WATCHING] = true;
  ended
    .then((ending) => {
      if (ending.status === 0 || ASKED_TO_STOP.includes(ending.signal ?? "")) return;
      warn(`the watcher ${describe(ending)}. Restart the dev server to keep AGENTS.md true`);
    }, warn)
    .finally(() => {
      state[WATCHING] = false;
    });
}

export async function generate(warn: Warn): Promise<void> {
  const ending = await start(["generate", root()], SHOWN).ended;
  if (ending.status !== 0) warn(`\`generate\` ${describe(ending)}. The build goes on`);
}

/** Hooks are not told the root, and Patties' `--cwd` does not change the process's folder. */
function root(): string {
  const { argv } = process;
  const given = argv.map((word, index) =>
    argv[index - 1] === "--cwd" ? word : word.match(/^--cwd=(.*)/s)?.[1],
  );
  return resolve(given.findLast(Boolean) ?? ".");
}
