// A temporary HOME and project, with a model to talk to.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { Model } from "./model.ts";

export class Sandbox {
  readonly model = new Model();
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "agentsmap-hosts-")));
  readonly project = join(this.folder, "project");
  readonly env: Record<string, string> = {
    PATH: [join(import.meta.dir, "node_modules/.bin"), process.env.PATH].join(delimiter),
    HOME: join(this.folder, "home"),
    AGENTSMAP_DAEMON: "0",
  };

  constructor() {
    if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
      throw new Error("a host could reach the network here: run `cargo xtask test --only-hosts`");
    }
  }

  write(path: string, content: string | object): void {
    const file = join(this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }

  /** Gives stdout, and throws unless the status is 0. */
  async run(words: string[], folder = "."): Promise<string> {
    const cwd = join(this.project, folder);
    const child = Bun.spawn(words, { cwd, env: this.env, stderr: "pipe", timeout: 90_000 });
    const [output, errors] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    if ((await child.exited) !== 0) throw new Error(`${words[0]} failed: ${output}${errors}`);
    return output;
  }

  agentsmap(...words: string[]): Promise<string> {
    const binary = process.env.AGENTSMAP_BINARY;
    if (!binary) throw new Error("AGENTSMAP_BINARY is not set: run `cargo xtask test`");
    return this.run([binary, ...words]);
  }

  remove(): void {
    this.model.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
