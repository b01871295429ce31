import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { Sample } from "../sample.ts";

interface Page {
  path: string;
  file: string;
  children?: Page[];
}

interface Table {
  pages: Page[];
  handlers: { route: string; method?: string; handler: string }[];
}

const sample = new Sample(import.meta.dir);
afterAll(() => sample.remove());

function describe({ path, file, children = [] }: Page, above: string): string[] {
  const own = path
    .replace(/:\w+\([^)]*\)\*/g, "*?")
    .replace(/:\w+\+/g, "*")
    .replaceAll("()", "");
  const url = `${above}/${own}`.replace(/\/+/g, "/").replace(/(.)\/$/, "$1");
  // An index answers at its parent's URL.
  const answers = children.every((it) => it.path !== "");
  const below = children.flatMap((it) => describe(it, url));
  return [...(answers ? [`${url} page GET ${file}`] : []), ...below];
}

test("our routes are those that Nuxt's scanners find", () => {
  const table: Table = JSON.parse(sample.run("node", join(import.meta.dir, "table.js")));
  const theirs = [
    ...table.pages.flatMap((it) => describe(it, "")),
    ...table.handlers.map(
      ({ route, method, handler }) =>
        `${route.replace(/\*\*(:\w+)?/, "*")} api ${method?.toUpperCase() ?? null} ${handler}`,
    ),
  ];
  const ours = sample.ourRoutes().map((it) => `${it.url} ${it.kind} ${it.methods} ${it.file}`);

  expect(theirs.length).toBeGreaterThan(30);
  expect(ours.sort()).toEqual(theirs.sort());
}, 60_000);
