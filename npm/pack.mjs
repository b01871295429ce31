// Packs `dist/` and one platform's binary as two tarballs, and prints their paths.
// Usage: node pack.mjs <version> <platform> <binary> <folder>

import { execSync } from "node:child_process";
import { chmod, copyFile, cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PLATFORMS, packageFor, programFor } from "./dist/lib/platforms.js";

const [version, platform, binary, folder] = process.argv.slice(2);
if (!PLATFORMS.includes(platform)) {
  console.error(`error: ${platform} is not one of ${PLATFORMS.join(", ")}`);
  process.exit(2);
}

const here = (path) => new URL(path, import.meta.url);
// `private` guards this folder, which is not what gets published.
const {
  private: _,
  devDependencies,
  ...manifest
} = JSON.parse(await readFile(here("package.json")));
// npm accepts a workflow's identity only for a package that names the workflow's repository.
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: slug } = process.env;
const repository = server && slug ? { type: "git", url: `git+${server}/${slug}.git` } : undefined;
const optionalDependencies = Object.fromEntries(PLATFORMS.map((one) => [packageFor(one), version]));
await pack({ ...manifest, version, repository, optionalDependencies }, async (stage) => {
  await cp(here("dist"), stage, { recursive: true });
  await chmod(join(stage, manifest.bin.agentsmap), 0o755);
});

const [os, cpu] = platform.split("-");
const native = {
  name: packageFor(platform),
  version,
  description: `The agentsmap binary for ${platform}`,
  license: manifest.license,
  repository,
  os: [os],
  cpu: [cpu],
  // Yarn would otherwise leave the binary inside a zip file.
  preferUnplugged: true,
};
await pack(native, async (stage) => {
  const program = join(stage, programFor(platform));
  await mkdir(join(stage, "bin"));
  await copyFile(binary, program);
  // A binary that was downloaded has often lost its mode.
  await chmod(program, 0o755);
  await copyFile(here("../LICENSE"), join(stage, "LICENSE"));
});

async function pack(description, fill) {
  const stage = await mkdtemp(join(tmpdir(), "agentsmap-pack-"));
  try {
    await fill(stage);
    await writeFile(join(stage, "package.json"), `${JSON.stringify(description, null, 2)}\n`);
    execSync("npm pack --loglevel=error", { cwd: stage, stdio: ["ignore", "ignore", "inherit"] });
    const name = `${description.name.replace("@", "").replace("/", "-")}-${version}.tgz`;
    await mkdir(folder, { recursive: true });
    await copyFile(join(stage, name), join(folder, name));
    console.log(resolve(folder, name));
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}
