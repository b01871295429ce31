// A process that a test started, in a group of its own so that its children end with it.

import { type ChildProcess, spawn } from "node:child_process";

export interface Result {
  status: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export class Process {
  readonly #child: ChildProcess;
  #isClosed = false;
  /** Both streams so far. */
  output = "";
  /** Resolves once no descendant holds its streams either. */
  readonly ended: Promise<Result>;

  constructor([program = "", ...args]: string[], cwd: string, env: Record<string, string>) {
    const child = spawn(program, args, {
      cwd,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const streams = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        streams[name] += text;
        this.output += text;
      });
    }
    this.#child = child;
    this.ended = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (status, signal) => {
        this.#isClosed = true;
        resolve({ status, signal, ...streams });
      });
    });
  }

  get pid(): number {
    if (!this.#child.pid) throw new Error("the process did not start");
    return this.#child.pid;
  }

  kill(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  /** Waits for `condition`, and shows the output if it never holds. */
  async until(condition: () => unknown): Promise<void> {
    const deadline = Date.now() + 40_000;
    while (!(await condition())) {
      if (Date.now() > deadline) throw new Error(`never held: ${condition}\n${this.output}`);
      await Bun.sleep(50);
    }
  }

  prints(text: string): Promise<void> {
    return this.until(() => this.output.includes(text));
  }

  async stop(): Promise<void> {
    if (!this.#isClosed) process.kill(-this.pid, "SIGKILL");
    await this.ended;
  }
}
