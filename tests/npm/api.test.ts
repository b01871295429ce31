import { beforeEach, describe, expect, test } from "bun:test";
import { AGENTSMAP, App, config, signatures, signing, tool } from "./harness/app.ts";

const app = await App.install("npm");
const PLUGINS = `[${signing("first")}, ${signing("second")}]`;
const IMPORTS = `import { collectAgentsMd, generateAgentsMd } from "agentsmap";
  import { withAgentsmap } from "agentsmap/patties";`;

beforeEach(() => {
  app.remove("app/tools/broken.ts");
  app.write({ "patties.config.ts": config(`{ plugins: ${PLUGINS}, env: { required: ["OWN"] } }`) });
});

describe.each(["node", "bun"])("under %s", (runtime) => {
  const value = (expression: string, variables = {}) =>
    app.evaluate(
      runtime,
      `${IMPORTS} console.log(JSON.stringify(await ${expression}));`,
      variables,
    );
  const refusal = (expression: string, variables = {}) =>
    value(`${expression}.then(() => "resolved", (error) => error.message)`, variables);

  test("the app folder and the root give what the command prints, and write nothing", async () => {
    const { stdout } = await app.run([AGENTSMAP, "generate", "--stdout"]);
    expect(signatures(stdout)).toEqual(["first", "second"]);
    expect(await value('generateAgentsMd("app")')).toBe(stdout);
    expect(await value('generateAgentsMd(".")')).toBe(stdout);
    expect(await value(`generateAgentsMd("app", { plugins: ${PLUGINS} })`)).toBe(stdout);
    expect(app.read("AGENTS.md")).toBe("");
  });

  test("the document has the seven sections", async () => {
    const document = await value('collectAgentsMd("app")');
    const sections = ["routes", "islands", "agents", "tools", "jobs", "middleware", "env"];
    expect(Object.keys(document as object)).toEqual(sections);
    expect(document).toMatchObject({
      routes: [{ url: "/" }],
      tools: [{ name: "brew", input: { required: ["cups"] } }],
      env: [{ name: "OWN" }],
    });
  });

  test("a given config replaces the project's, and a wrapped one keeps its hooks", async () => {
    const plugins = `[${signing("second")}, ${signing("third")}]`;
    const markdown = await value(`generateAgentsMd("app", withAgentsmap({ plugins: ${plugins} }))`);
    expect(signatures(markdown)).toEqual(["second", "third"]);

    const env = '{ env: { required: ["A"], optional: ["B"] } }';
    expect(await value(`collectAgentsMd("app", ${env})`)).toMatchObject({
      env: [
        { name: "A", required: true },
        { name: "B", required: false },
      ],
    });
  });

  test("an app folder needs no config or package.json", async () => {
    app.write({ "../bare/source/routes/api/tea.ts": "export function GET() {}" });
    const expected = { routes: [{ url: "/api/tea" }] };
    expect(await value('collectAgentsMd("../bare/source")')).toMatchObject(expected);
    expect(await value('collectAgentsMd("../bare", { appDir: "source" })')).toMatchObject(expected);
  });

  test("one failed module leaves the rest", async () => {
    app.write({ "app/tools/broken.ts": `throw new Error("no"); ${tool("broken")}` });
    expect(await value('generateAgentsMd("app")')).toContain("| `brew` | Makes tea |");
  });

  test("a broken config, a failed hook, and a missing Bun or folder reject", async () => {
    const noBun = { AGENTSMAP_BUN: app.path("nothing") };
    const hooks = '{ onAgentsMdGenerate() { throw new Error("spilt"); } }';
    expect(await refusal('generateAgentsMd("nowhere")')).toContain("there is no folder");
    expect(
      await refusal(`generateAgentsMd("app", { plugins: [{ name: "p", hooks: ${hooks} }] })`),
    ).toEndWith('the plugin "p" failed: spilt');
    app.write({ "patties.config.ts": 'throw new Error("cold kettle");' });
    for (const call of ['generateAgentsMd("app")', 'collectAgentsMd("app")']) {
      expect(await refusal(call, noBun)).toMatch(/\bBun\b/);
    }
    for (const call of ['generateAgentsMd("app")', 'collectAgentsMd("app")']) {
      expect(await refusal(call)).toMatch(/patties\.config\.ts.*cold kettle/);
    }
  });
});
