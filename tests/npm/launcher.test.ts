import { afterEach, describe, expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { AGENTSMAP, App, PLATFORM_PACKAGE } from "./harness/app.ts";

const app = await App.install("npm");
afterEach(() => app.stop());

describe.each(["node", "bun"])("under %s", (runtime) => {
  const launcher = [runtime, AGENTSMAP];

  test("arguments, streams and the status pass through", async () => {
    const binary = app.fakeBinary('echo "$2"; echo log >&2; exit 7');
    const result = await app.run([...launcher, "check", "a $b"], binary);
    expect(result).toMatchObject({ status: 7, stdout: "a $b\n", stderr: "log\n" });
  });

  test.each(["INT", "TERM", "HUP"] as const)("SIG%s reaches the binary", async (name) => {
    const script = `trap 'exit 9' ${name}; echo ready; while :; do sleep 0.05; done`;
    const started = app.start(launcher, app.fakeBinary(script));
    await started.prints("ready");
    started.kill(`SIG${name}`);
    expect(await started.ended).toMatchObject({ status: 9 });
  });

  test("a binary's death by a signal is passed back", async () => {
    expect(await app.run(launcher, app.fakeBinary("kill $$"))).toMatchObject({ signal: "SIGTERM" });
    expect(await app.run(launcher, app.fakeBinary("kill -9 $$"))).toMatchObject({ status: 137 });
  });

  test("a watcher ends when the launcher is killed", async () => {
    const started = app.start([...launcher, "watch", "--json"]);
    await started.prints('"ready"');
    expect(await app.watchers()).toHaveLength(1);
    started.kill("SIGKILL");
    await started.until(async () => (await app.watchers()).length === 0);
  });

  test("`watch -- <command>` ends with the command's status", async () => {
    const result = await app.run([...launcher, "watch", "--", "sh", "-c", "exit 5"]);
    expect(result).toMatchObject({ status: 5 });
  });

  test("a missing binary is named, and does not block a hook's host", async () => {
    const folder = app.path(`node_modules/${PLATFORM_PACKAGE}`);
    renameSync(folder, `${folder}-away`);
    const [check, hook] = [
      await app.run([...launcher, "check"]),
      await app.run([...launcher, "hook"]),
    ];
    renameSync(`${folder}-away`, folder);
    expect(check.stderr).toContain(`${PLATFORM_PACKAGE}, which holds the binary, is not installed`);
    expect([check.status, hook.status]).toEqual([2, 1]);

    const wrong = await app.run(launcher, { AGENTSMAP_BINARY: app.path("nothing") });
    expect(wrong.stderr).toContain(`cannot run ${app.path("nothing")}`);
    expect(wrong.status).toBe(2);
  });
});
