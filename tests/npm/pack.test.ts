import { afterAll, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TESTS } from "./harness/app.ts";

const folder = mkdtempSync(join(tmpdir(), "agentsmap-packed-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** The package.json of each tarball. This file stands in for the binary. */
function pack(variables: Record<string, string>) {
  const offline = { npm_config_offline: "true", npm_config_update_notifier: "false" };
  const env = { PATH: process.env.PATH, HOME: folder, ...offline, ...variables };
  const words = [join(TESTS, "../npm/pack.mjs"), "1.2.3", "win32-arm64", import.meta.path, folder];
  execFileSync("node", words, { env });
  return ["agentsmap-1.2.3.tgz", "agentsmap-win32-arm64-1.2.3.tgz"].map((name) =>
    JSON.parse(`${execFileSync("tar", ["-xzOf", join(folder, name), "package/package.json"])}`),
  );
}

test("a platform's package has a scope, and no repository is made up", () => {
  const [main, native] = pack({});
  expect(native.name).toBe("@agentsmap/win32-arm64");
  expect(main.optionalDependencies[native.name]).toBe("1.2.3");
  expect([main.repository, native.repository]).toEqual([undefined, undefined]);
});

test("in a workflow, both packages name its repository", () => {
  const packed = pack({ GITHUB_SERVER_URL: "https://git.example", GITHUB_REPOSITORY: "tea/shop" });
  const repository = { type: "git", url: "git+https://git.example/tea/shop.git" };
  expect(packed).toMatchObject([{ repository }, { repository }]);
});
