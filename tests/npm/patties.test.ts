// The wrapper under the real `patties dev` and `patties build`.

import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { AGENTSMAP, App, config, PEER, signatures, signing, tool } from "./harness/app.ts";
import type { Process } from "./harness/process.ts";
import { TEMPLATE_SERVER } from "./harness/server.ts";

if (!PEER) console.warn("note: SKIPPED the tests under real Patties: PATTIES_PEER is not set");

const app = await App.install("bun");
const PATTIES = ["bun", app.path("node_modules/patties/bin/patties.ts")];
const DEV = ["dev", "--host", "127.0.0.1", "--no-open", "--port", "0"];
const READY = "Patties dev ready";
const PROSE = "# Shop\n\nOur own $& text.\n";
const PLUGINS = `plugins: [${signing("first")}, ${signing("second")}]`;

beforeEach(() => {
  app.remove("app/tools", "CLAUDE.md", "OWN.md", ".patties");
  app.write({
    "AGENTS.md": PROSE,
    "patties.config.ts": config(`{ ${PLUGINS} }`),
    "tsconfig.json": '{ "compilerOptions": { "jsx": "react-jsx" } }',
    "app/server.ts": TEMPLATE_SERVER,
    "app/tools/brew.ts": tool("brew"),
  });
});
afterEach(() => app.stop());

async function dev(flags: string[] = [], variables = {}): Promise<Process> {
  const server = app.start([...PATTIES, ...DEV, ...flags], variables);
  await server.prints(READY);
  return server;
}

async function addTool(server: Process, name: string): Promise<void> {
  app.write({ [`app/tools/${name}.ts`]: tool(name) });
  await server.until(() => app.read("AGENTS.md").includes(`| \`${name}\` | Makes tea |`));
}

function watcherCount(server: Process, count: number): Promise<void> {
  return server.until(async () => (await app.watchers()).length === count);
}

async function served(server: Process): Promise<string> {
  const port = [...server.output.matchAll(/(?:localhost|127\.0\.0\.1):(\d+)/g)].at(-1)?.[1];
  return (await fetch(`http://127.0.0.1:${port}/`)).text();
}

async function expectTrueManifest(): Promise<void> {
  expect(await app.run([AGENTSMAP, "check"])).toMatchObject({ status: 0 });
  expect(app.read("AGENTS.md")).toStartWith(PROSE);
  expect(signatures(app.read("AGENTS.md"))).toEqual(["first", "second"]);
  expect(app.read("CLAUDE.md")).toBe("");
}

describe.skipIf(!PEER)("real Patties", () => {
  describe.each([
    ["hot", []],
    ["cold", ["--cold"]],
  ])("dev, %s", (_, flags) => {
    test("one watcher keeps the manifest true through reloads and a restart", async () => {
      const server = await dev(flags);
      await addTool(server, "pour");
      await expectTrueManifest();

      for (const save of [1, 2, 3]) {
        app.write({ "app/server.ts": `${TEMPLATE_SERVER} // ${save}` });
        // Under --hot, only some versions of Bun start Patties again.
        if (flags.length > 0)
          await server.until(() => server.output.split(READY).length > save + 1);
      }
      await addTool(server, "steep");
      await watcherCount(server, 1);
      await expectTrueManifest();

      server.kill("SIGTERM");
      await server.ended;
      expect(await app.watchers()).toEqual([]);
      expect(server.output).not.toContain("the watcher");

      const again = await dev(flags);
      await addTool(again, "stir");
      await watcherCount(again, 1);
      await expectTrueManifest();
    });

    test.each(["outer", "inner"])("SIGKILL of the %s process ends the watcher", async (which) => {
      const server = await dev(flags);
      await addTool(server, "pour");
      const inner = Number(await Bun.$`pgrep -P ${server.pid}`.text());
      expect(inner).toBeGreaterThan(1);
      process.kill(which === "outer" ? server.pid : inner, "SIGKILL");
      await watcherCount(server, 0);
    });
  });

  test("dev prints findings, and a watcher started by hand runs beside it", async () => {
    const server = await dev();
    await app.start([AGENTSMAP, "watch", "--json"]).prints('"ready"');
    await watcherCount(server, 2);
    app.write({ "app/tools/pour.ts": tool("spill") });
    await server.prints("name-mismatch");
  });

  test("dev serves on without a binary, and after its watcher crashes", async () => {
    const alone = await dev([], { AGENTSMAP_BINARY: app.path("nothing") });
    await alone.prints("agentsmap: cannot run");
    expect(await served(alone)).toContain("Home");
    await alone.stop();
    expect(app.read("AGENTS.md")).toBe(PROSE);

    const server = await dev();
    await addTool(server, "pour");
    for (const pid of await app.watchers()) process.kill(pid, "SIGKILL");
    await server.prints("the watcher was ended by SIGKILL");
    expect(await served(server)).toContain("Home");
  });

  test("a build writes the manifest once, and its output has nothing of agentsmap", async () => {
    const { status, stdout } = await app.run([...PATTIES, "build"], { NODE_ENV: "production" });
    expect(status).toBe(0);
    expect(stdout.match(/AGENTS\.md.*/g)).toEqual(["AGENTS.md"]);
    await expectTrueManifest();

    const built = [...new Bun.Glob(".patties/**").scanSync({ cwd: app.root, dot: true })];
    expect(built).toContain(".patties/server/server-entry.js");
    const mentions = (file: string) => /agentsmap(?!-npm-)/i.test(file + app.read(file));
    expect(built.filter(mentions)).toEqual([]);
  });

  test("a build with --cwd writes to the user's own path", async () => {
    app.write({ "patties.config.ts": config('{ agentsMd: { path: "OWN.md" } }') });
    const fromOutside = ["sh", "-c", 'cd .. && exec "$@"', "sh"];
    const result = await app.run([...fromOutside, ...PATTIES, "--cwd", app.root, "build"]);
    expect(result).toMatchObject({ status: 0 });
    expect(app.read("OWN.md")).toContain("| `brew` | Makes tea |");
    expect(app.read("AGENTS.md")).toBe(PROSE);
  });

  test("a finding or a missing binary does not fail a build", async () => {
    app.write({ "app/tools/pour.ts": tool("spill") });
    expect(await app.run([...PATTIES, "build"])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("name-mismatch"),
    });
    const missing = { AGENTSMAP_BINARY: app.path("nothing") };
    expect(await app.run([...PATTIES, "build"], missing)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("agentsmap: cannot run"),
    });
  });
});
