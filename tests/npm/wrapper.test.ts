import { beforeEach, describe, expect, test } from "bun:test";
import { App, signing } from "./harness/app.ts";

const app = await App.install("npm");
const recording = () => app.fakeBinary('echo "$1" >> calls');
beforeEach(() => app.remove("calls"));

describe.each(["node", "bun"])("under %s", (runtime) => {
  const result = (body: string, variables = {}) =>
    app.evaluate(
      runtime,
      `import { withAgentsmap } from "agentsmap/patties";
       const { hooks } = withAgentsmap({}).plugins?.at(-1) ?? {};
       console.log(JSON.stringify(await (async () => { ${body} })()));`,
      variables,
    );

  test("wrapping diverts the writer, takes only the manifest hook, and starts nothing", async () => {
    const body = `
      class Deployer {
        name = "deployer";
        #where = "edge";
        hooks = Object.freeze({ onAgentsMdGenerate: (body) => body, onBuildEnd() {} });
        deploy() { return this.#where; }
      }
      const plugins = Object.freeze([Object.freeze(new Deployer()), ${signing("other")}]);
      const given = Object.freeze({ plugins, target: "edge", agentsMd: { path: "OWN.md" } });
      const wrapped = withAgentsmap(withAgentsmap(given));
      return {
        ...wrapped,
        plugins: wrapped.plugins.map(({ name, hooks }) => [name, ...Object.keys(hooks)].join(" ")),
        deployed: wrapped.plugins[0].deploy(),
        given: [given.agentsMd.path, ...Object.keys(plugins[1].hooks)],
      };`;
    expect(await result(body, recording())).toEqual({
      target: "edge",
      agentsMd: { path: "node_modules/.cache/agentsmap/see-AGENTS.md" },
      plugins: ["deployer onBuildEnd", "other", "agentsmap onDevStart onBuildEnd"],
      deployed: "edge",
      given: ["OWN.md", "onAgentsMdGenerate"],
    });
    expect(app.read("calls")).toBe("");
  });

  test("a worker gets the config back", async () => {
    const body = "const given = {}; return withAgentsmap(given) === given;";
    expect(await result(body, { AGENTSMAP_WORKER: "1" })).toBe(true);
  });

  test.each(["NODE_ENV", "PATTIES_ENV"])(
    "%s=production builds, but never watches",
    async (name) => {
      const body = "await hooks.onDevStart(); await hooks.onBuildEnd(); return true;";
      await result(body, { ...recording(), [name]: "production" });
      expect(app.read("calls")).toBe("generate\n");
    },
  );

  test("a missing or crashed binary is a warning from each hook", async () => {
    const body = `
      const warnings = [];
      console.warn = (line) => warnings.push(line);
      await hooks.onDevStart();
      while (warnings.length === 0) await new Promise((resolve) => setTimeout(resolve, 10));
      await hooks.onBuildEnd();
      return warnings;`;
    expect(await result(body, { AGENTSMAP_BINARY: app.path("nothing") })).toEqual(
      Array(2).fill(expect.stringContaining("agentsmap: cannot run")),
    );
    expect(await result(body, app.fakeBinary("kill -9 $$"))).toEqual(
      Array(2).fill(expect.stringContaining("was ended by SIGKILL")),
    );
  });
});

test("reloads that wipe the globals leave one watcher", async () => {
  app.write({
    "reloads.mjs": `import config from "./patties.config.ts";
      for (const _ of [1, 2, 3]) {
        delete globalThis[Symbol.for("agentsmap.watching")];
        await config.plugins.at(-1).hooks.onDevStart();
      }
      console.log("reloaded");
      setInterval(() => {}, 1000);`,
  });
  const server = app.start(["bun", "reloads.mjs"]);
  await server.prints("reloaded");
  await server.prints("watching");
  await server.until(async () => (await app.watchers()).length === 1);
  server.kill("SIGKILL");
  expect((await server.ended).stderr).not.toContain("the watcher");
  expect(server.output.match(/watching/g)).toHaveLength(1);
});

test("a bundle of the config has no Node module in it", async () => {
  const { status, stdout } = await app.run(["bun", "build", "--target=bun", "patties.config.ts"]);
  expect(status).toBe(0);
  expect(stdout).toContain("withAgentsmap");
  expect(stdout).not.toContain("child_process");
});
