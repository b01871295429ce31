import { expect, test } from "bun:test";
import { AGENTSMAP, App, PLATFORM_PACKAGE, TESTS } from "./harness/app.ts";

const apps = { npm: await App.install("npm"), bun: await App.install("bun") };

test.each([
  ["npm", "npx --no-install"],
  ["bun", "bun x --no-install"],
  ["bun", "bun x --bun --no-install"],
] as const)("after installing with %s, `%s agentsmap` generates", async (installer, runner) => {
  const app = apps[installer];
  const run = (command: string) => app.run([...runner.split(" "), "agentsmap", command]);
  app.remove("AGENTS.md");
  expect(await run("check")).toMatchObject({ status: 1 });
  expect(await run("generate")).toMatchObject({ status: 0 });
  expect(app.read("AGENTS.md")).toContain("| `brew` | Makes tea |");
  expect(await run("check")).toMatchObject({ status: 0 });
});

test("the package has no script or dependency, and pins a binary for each platform", async () => {
  const manifest = JSON.parse(apps.npm.read("node_modules/agentsmap/package.json"));
  const native = JSON.parse(apps.npm.read(`node_modules/${PLATFORM_PACKAGE}/package.json`));
  for (const key of ["scripts", "dependencies", "devDependencies", "private"]) {
    expect(manifest).not.toHaveProperty(key);
    expect(native).not.toHaveProperty(key);
  }
  expect(Object.values(manifest.optionalDependencies)).toEqual(Array(6).fill(native.version));
  expect((await apps.npm.run([AGENTSMAP, "--version"])).stdout).toContain(manifest.version);
});

test("the settings' schema is shipped", () => {
  const schema = JSON.parse(apps.npm.read("node_modules/agentsmap/agents-md.schema.json"));
  expect(schema.properties).toHaveProperty("targets");
});

test("the types describe the document, and the wrapper keeps the config's", async () => {
  apps.npm.write({
    "types.ts": `
      import { type AgentsMdDocument, collectAgentsMd, generateAgentsMd } from "agentsmap";
      import { withAgentsmap } from "agentsmap/patties";
      const config = withAgentsmap({ target: "bun" as const, env: { required: ["A"] } });
      config.target satisfies "bun";
      (await generateAgentsMd("app", config)) satisfies string;
      const document: AgentsMdDocument = await collectAgentsMd("app", { env: { optional: ["B"] } });
      document.tools[0].input = null;
      // @ts-expect-error It may be unknown.
      document.agents[0].model satisfies string;
      // @ts-expect-error There is no such section.
      document.teas;`,
  });
  const tsc = `${TESTS}/node_modules/.bin/tsc`;
  const result = await apps.npm.run([
    tsc,
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "types.ts",
  ]);
  expect(result).toMatchObject({ status: 0, stdout: "" });
});
