#!/usr/bin/env node
// The `agentsmap` command. It stands in for the binary: same streams, signals and exit status.

import { constants } from "node:os";
import { type Running, start } from "./binary.js";
import { messageOf } from "./failure.js";

const COULD_NOT_RUN = 2;
const isWindows = process.platform === "win32";
const SIGNALS: NodeJS.Signals[] = isWindows
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

let running: Running | undefined;
// Before the start, or an early signal would orphan the binary. A Windows console signals the
// binary itself, and `kill` would cut its shutdown short.
for (const name of SIGNALS) process.on(name, () => isWindows || running?.child.kill(name));

try {
  // SIGKILL cannot be passed on, so a watcher follows this process instead.
  const follow = { AGENTSMAP_FOLLOW: String(process.pid) };
  running = start(process.argv.slice(2), "inherit", follow);

  const { status, signal } = await running.ended;
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? COULD_NOT_RUN);
  if (signal && SIGNALS.includes(signal)) {
    // A shell stops a script only if the command died of the signal.
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
} catch (error) {
  console.error(`agentsmap: ${messageOf(error)}`);
  // The host of a hook takes status 2 as an order to block.
  process.exitCode = process.argv[2] === "hook" ? 1 : COULD_NOT_RUN;
}
