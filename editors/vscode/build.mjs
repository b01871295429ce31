// Generates the protocol's types, and leaves the whole extension but for its binary in `dist/`.

import { copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { compileFromFile } from "json-schema-to-typescript";

const SCHEMAS = "../../protocol/schemas";
const COPIED = ["package.json", "README.md", "../../LICENSE", `${SCHEMAS}/agents-md.schema.json`];

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

const types = await compileFromFile(`${SCHEMAS}/lsp.schema.json`, { additionalProperties: false });
await writeFile("src/protocol.generated.ts", types);

await rm("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  keepNames: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await Promise.all(COPIED.map((file) => copyFile(file, join("dist", basename(file)))));
await writeFile("dist/NOTICES.txt", await notices(Object.keys(metafile.inputs)));

/** The licences of the bundled packages, which ask to travel with their code. */
async function notices(inputs) {
  const folders = inputs.flatMap(
    (input) => input.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const texts = [...new Set(folders)].sort().map(async (folder) => {
    const licence = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} has no licence file`);
    return `# ${basename(folder)}\n\n${await readFile(join(folder, licence), "utf8")}`;
  });
  return (await Promise.all(texts)).join("\n\n");
}
