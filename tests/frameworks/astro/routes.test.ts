import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Sample } from "../sample.ts";

interface Resolved {
  pattern: string;
  entrypoint: string;
  type: string;
  origin: string;
}

const METHODS = ["GET", "POST", "PUT", "DELETE", "PATCH", "OPTIONS", "HEAD"];
const sample = new Sample(import.meta.dir);
afterAll(() => sample.remove());

async function describe({ pattern, entrypoint, type }: Resolved): Promise<string> {
  const path = pattern.replace(/\[\.\.\.\w+\]/g, "*?").replace(/\[(\w+)\]/g, ":$1");
  const url = `/shop${path}`.replace(/\/$/, "");
  if (type === "page") return `${url} page GET ${entrypoint}`;
  const handlers = await import(join(sample.root, entrypoint));
  return `${url} api ${METHODS.filter((method) => handlers[method] ?? handlers.ALL)} ${entrypoint}`;
}

test("our routes are those that Astro resolves", async () => {
  const astro = join(import.meta.dir, "node_modules/astro");
  const { bin } = JSON.parse(readFileSync(join(astro, "package.json"), "utf8"));
  sample.run("node", join(astro, bin.astro), "sync");
  const table: Resolved[] = JSON.parse(readFileSync(join(sample.root, "routes.json"), "utf8"));
  const own = table.filter((route) => route.origin !== "internal");
  const theirs = await Promise.all(own.map(describe));
  const ours = sample.ourRoutes().map((it) => `${it.url} ${it.kind} ${it.methods} ${it.file}`);

  expect(theirs.length).toBeGreaterThan(15);
  expect(ours.sort()).toEqual(theirs.sort());
}, 60_000);
