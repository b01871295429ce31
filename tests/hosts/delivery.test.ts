// What the real hosts send to their model.

import { afterEach, beforeEach, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "./hosts.ts";
import { Sandbox } from "./sandbox.ts";

const PAGE = "export default function Page() {}\n";
const BLOCK = "Change the source, not this block";
// No host reads AGENTS.local.md, so only the hook can deliver this.
const PRIVATE = "Steep for three minutes";

let sandbox: Sandbox;
beforeEach(async () => {
  sandbox = new Sandbox();
  sandbox.write("project/package.json", { dependencies: { next: "16.0.0" } });
  sandbox.write("project/app/teas/page.tsx", PAGE);
  sandbox.write("project/CLAUDE.md", "Use tabs.\n");
  sandbox.write("project/AGENTS.local.md", `${PRIVATE}.\n`);
  await sandbox.run(["git", "init", "-q"]);
  await sandbox.agentsmap("generate");
});
afterEach(() => sandbox.remove());

async function ask(host: string, words: string[], folder: string): Promise<string> {
  await sandbox.run([...HOSTS[host].program, ...words], folder);
  return sandbox.model.requests.splice(0).at(-1) ?? "";
}

const count = (request: string, text: string) => request.split(text).length - 1;

for (const [name, host] of Object.entries(HOSTS)) {
  test.each([".", "app/teas"])(`${name}, started in %s, gets each thing once`, async (folder) => {
    host.configure(sandbox);
    await sandbox.agentsmap("setup", "--host", name);
    await host.approve?.(sandbox);
    expect(await sandbox.agentsmap("doctor")).not.toContain("warning");

    const first = await ask(name, host.first, folder);
    expect([count(first, BLOCK), count(first, PRIVATE)]).toEqual([1, 1]);
    expect(first).toContain("find_route");

    sandbox.write("project/app/coffees/page.tsx", PAGE);
    const second = await ask(name, host.second, folder);
    expect([count(second, "`/coffees`"), count(second, PRIVATE)]).toEqual([1, 1]);
  });
}

test.each([["claude-code"], ["claude-code,copilot"]])(
  "Copilot, with a project's hooks for %s, gets each thing once",
  async (hosts) => {
    HOSTS.copilot.configure(sandbox);
    await sandbox.agentsmap("setup", "--project", "--host", hosts);
    const request = await ask("copilot", HOSTS.copilot.first, "app/teas");
    expect([count(request, BLOCK), count(request, PRIVATE)]).toEqual([1, 1]);
  },
);

test.each(["CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md"])(
  "Copilot gets a file that %s imports once",
  async (file) => {
    HOSTS.copilot.configure(sandbox);
    rmSync(join(sandbox.project, "CLAUDE.md"));
    sandbox.write(
      `project/${file}`,
      `Hello.\n\n@${file.includes("/") ? "../" : ""}AGENTS.local.md\n`,
    );
    await sandbox.agentsmap("setup", "--host", "copilot");
    expect(count(await ask("copilot", HOSTS.copilot.first, "."), PRIVATE)).toBe(1);
  },
);
