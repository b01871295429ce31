import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { Sample } from "../sample.ts";

interface Listed {
  path?: string;
  index?: boolean;
  file: string;
  children?: Listed[];
}

const sample = new Sample(import.meta.dir);
afterAll(() => sample.remove());

async function describe(route: Listed, above: string): Promise<string[]> {
  const url = route.path ? `${above}/${route.path.replace("*", "*?")}` : above;
  const below = await Promise.all((route.children ?? []).map((it) => describe(it, url)));
  const exported = await import(join(sample.root, "src", route.file));
  const methods = [(exported.default ?? exported.loader) && "GET", exported.action && "POST"];
  const own = `${url || "/"} ${methods.filter(Boolean)} src/${route.file}`;
  return [...(route.path || route.index ? [own] : []), ...below.flat()];
}

test("our routes are those that React Router lists", async () => {
  const program = join(import.meta.dir, "node_modules/@react-router/dev/bin.cjs");
  const [root] = JSON.parse(sample.run("node", program, "routes", "--json"));
  const theirs = await describe(root, "");
  const ours = sample.ourRoutes().map((it) => `${it.url} ${it.methods} ${it.file}`);

  expect(theirs.length).toBeGreaterThan(15);
  expect(ours.sort()).toEqual(theirs.sort());
}, 60_000);
