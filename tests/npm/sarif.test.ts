import { expect, test } from "bun:test";
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv";
import draft4 from "ajv/lib/refs/json-schema-draft-04.json";
import { AGENTSMAP, App, tool } from "./harness/app.ts";

const app = await App.install("npm");
const validate = new Ajv({ schemaId: "auto", format: "full" })
  .addMetaSchema(draft4)
  .compile(schema);

async function results(): Promise<{ ruleId: string }[]> {
  const log = JSON.parse((await app.run([AGENTSMAP, "check", "--format", "sarif"])).stdout);
  validate(log);
  expect(validate.errors).toBeNull();
  for (const rule of log.runs[0].tool.driver.rules) {
    expect(rule.fullDescription.text).toMatch(/\w/);
    expect(rule.help.text).toMatch(/\w/);
  }
  return log.runs[0].results;
}

test("SARIF fits its schema, with and without findings", async () => {
  expect(validate({ version: "2.1.0", runs: [{}] })).toBe(false);

  app.write({ ".agents-md.json": '{ "rules": { "unused-tool": "off" } }' });
  await app.run([AGENTSMAP, "generate"]);
  expect(await results()).toEqual([]);

  app.remove(".agents-md.json");
  app.write({
    "app/tools/pour.ts": tool("spill"),
    "app/routes/green tea/[thé].tsx": "export const page = 1;",
  });
  expect((await results()).map(({ ruleId }) => ruleId)).toEqual(
    expect.arrayContaining([
      "name-mismatch",
      "no-default-export",
      "not-in-agents-md",
      "unused-tool",
    ]),
  );
});
