// Generates the inventory's types, and leaves the package but for its manifest in `dist/`.

import { execSync } from "node:child_process";
import { copyFile, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";

const SCHEMAS = "../protocol/schemas";
const COPIED = ["README.md", "../LICENSE", `${SCHEMAS}/agents-md.schema.json`];

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

const schema = JSON.parse(await readFile(`${SCHEMAS}/inventory.schema.json`, "utf8"));
// The schema allows any value here, which the generator would narrow to an object.
schema.definitions.Tool.properties.input.tsType = "Record<string, unknown> | null";
const types = await compile(schema, "Inventory", { additionalProperties: false });
await writeFile("src/inventory.generated.ts", types);

await rm("dist", { recursive: true, force: true });
execSync(join("node_modules", ".bin", "tsc"), { stdio: "inherit" });
await Promise.all(COPIED.map((file) => copyFile(file, join("dist", basename(file)))));
