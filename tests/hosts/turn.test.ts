// The real hosts, with a model that breaks something and then stops.

import { afterEach, beforeEach, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "./hosts.ts";
import type { Call } from "./model.ts";
import { Sandbox } from "./sandbox.ts";

const SENT_BACK = "your changes left this open";
const PRIVATE = "Steep for three minutes";

let sandbox: Sandbox;
beforeEach(async () => {
  sandbox = new Sandbox();
  sandbox.write("project/src/tea.ts", "export const tea = 1;\n");
  sandbox.write("project/AGENTS.md", "Start at [the tea](src/tea.ts).\n");
  sandbox.write("project/AGENTS.local.md", `${PRIVATE}.\n`);
  await sandbox.run(["git", "init", "-q"]);
});
afterEach(() => sandbox.remove());

const count = (request: string, text: string) => request.split(text).length - 1;

for (const [name, host] of Object.entries(HOSTS)) {
  const setUp = async () => {
    host.configure(sandbox);
    await sandbox.agentsmap("setup", "--host", name);
    await host.approve?.(sandbox);
  };
  /** Gives the requests of a turn in which the model makes these calls. */
  const work = async (...calls: Call[]) => {
    sandbox.model.calls.push(...calls);
    await sandbox.run([...host.program, ...host.working]);
    return sandbox.model.requests;
  };

  test(`${name} hears of what a failed command broke, and is sent back once`, async () => {
    await setUp();
    const requests = await work(host.shell("rm src/tea.ts && false"));
    expect(requests.map((it) => it.includes(SENT_BACK))).toEqual([false, false, true]);
    expect(requests[1]).toContain("You removed `src/tea.ts`");
  });

  test(`${name} is sent back for a file that it wrote`, async () => {
    await setUp();
    const file = join(sandbox.project, "src/AGENTS.md");
    const requests = await work(host.create(file, "See [this](never.ts).\n"));
    expect(requests.map((it) => it.includes(SENT_BACK))).toEqual([false, false, true]);
    expect(requests[2]).not.toContain("You removed");
  });

  test(`${name} stops after it has mended what it broke`, async () => {
    await setUp();
    const requests = await work(host.shell("mv src/tea.ts t"), host.shell("mv t src/tea.ts"));
    expect(requests.map((it) => it.includes(SENT_BACK))).toEqual([false, false, false]);
    expect(requests[1]).toContain("src/tea.ts`");
  });

  test(`${name} is refused a command and an edit, and sees each sentence`, async () => {
    const [noRun, noEdit] = ["Never remove tea", "A program writes these"];
    // No host loads a nested file at the start, so only a refusal can bring its sentences.
    sandbox.write(
      "project/src/.cursorrules",
      `${noRun}. <!-- agentsmap:rule no-run="rm" -->\n${noEdit}. <!-- agentsmap:rule no-edit="*.ts" -->\n`,
    );
    await setUp();
    const made = join(sandbox.project, "src/made.ts");
    const requests = await work(host.shell("cd src && rm tea.ts"), host.create(made, "1;\n"));
    expect(requests.map((it) => it.includes(noRun))).toEqual([false, true, true]);
    expect(requests.map((it) => it.includes(noEdit))).toEqual([false, false, true]);
    expect([existsSync(join(sandbox.project, "src/tea.ts")), existsSync(made)]).toEqual([
      true,
      false,
    ]);
  });

  test(`${name} works on when the program is gone`, async () => {
    host.configure(sandbox);
    await sandbox.agentsmap("setup", "--host", name);
    const settings = readFileSync(join(sandbox.folder, host.hooksFile), "utf8");
    sandbox.write(host.hooksFile, settings.replaceAll("/agentsmap hook", "/gone/agentsmap hook"));
    await host.approve?.(sandbox);
    const requests = await work(host.shell("rm src/tea.ts"));
    expect(existsSync(join(sandbox.project, "src/tea.ts"))).toBe(false);
    expect(requests.map((it) => it.includes(PRIVATE))).toEqual([false, false]);
  });

  const { delegate } = host;
  if (delegate) {
    test(`a subagent of ${name} gets the instructions once`, async () => {
      await setUp();
      const requests = await work(delegate("Count the teas"));
      expect([count(requests[1], "Count the teas"), count(requests[1], PRIVATE)]).toEqual([1, 1]);
    });
  }
}
