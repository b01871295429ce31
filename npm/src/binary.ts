// Finds and starts the native program.

import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { createRequire } from "node:module";
import { PLATFORMS, packageFor, programFor } from "./platforms.js";

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
}

export interface Running {
  child: ChildProcess;
  /** Rejects if the program could not be started. */
  ended: Promise<Ending>;
}

/** Throws if there is no binary for this platform. */
export function start(args: string[], stdio: StdioOptions, env: NodeJS.ProcessEnv = {}): Running {
  const program = locate();
  // The Bun that runs the app is the right one to evaluate it, and it may not be on PATH.
  const bun = process.versions.bun ? { AGENTSMAP_BUN: process.execPath } : {};
  const child = spawn(program, args, { stdio, env: { ...bun, ...process.env, ...env } });
  const ended = new Promise<Ending>((resolve, reject) => {
    child.on("close", (status, signal) => resolve({ status, signal }));
    child.on("error", (cause) => {
      reject(new Error(`cannot run ${program}: ${cause.message}`, { cause }));
    });
  });
  return { child, ended };
}

export function describe({ status, signal }: Ending): string {
  return signal ? `was ended by ${signal}` : `exited with status ${status}`;
}

function locate(): string {
  if (process.env.AGENTSMAP_BINARY) return process.env.AGENTSMAP_BINARY;
  const platform = `${process.platform}-${process.arch}`;
  if (!PLATFORMS.includes(platform)) {
    throw new Error(
      `there is no binary for ${platform}. Build one with cargo, and set AGENTSMAP_BINARY to it`,
    );
  }
  const name = packageFor(platform);
  try {
    return createRequire(import.meta.url).resolve(`${name}/${programFor(platform)}`);
  } catch (cause) {
    throw new Error(
      `the package ${name}, which holds the binary, is not installed. Install again with ` +
        "optional dependencies, or set AGENTSMAP_BINARY to a binary",
      { cause },
    );
  }
}
