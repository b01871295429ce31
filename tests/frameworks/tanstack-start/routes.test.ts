import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Sample } from "../sample.ts";

const sample = new Sample(import.meta.dir);
afterAll(() => sample.remove());

function inOurNotation(path: string): string {
  return path
    .replace(/\{-\$(\w+)\}/g, ":$1?")
    .replace(/\{\$(\w+)\}/g, ":$1")
    .replace(/\$(\w+)/g, ":$1")
    .replace("$", "*?");
}

test("our routes are those of the generated tree", () => {
  // The generator also mends each file's stale ID, which we must not need.
  const ours = sample.ourRoutes().map((it) => it.url);
  sample.run("node", join(import.meta.dir, "table.js"));
  const tree = readFileSync(join(sample.root, "site/routeTree.gen.ts"), "utf8");
  const [, links] = tree.match(/interface FileRoutesByTo \{\n(.*?)\n\}/s) ?? [];
  const theirs = [...links.matchAll(/'(.*)': typeof/g)].map((it) => inOurNotation(it[1]));

  expect(theirs.length).toBeGreaterThan(15);
  expect(ours.sort()).toEqual(theirs.sort());
}, 60_000);
