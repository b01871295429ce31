// Each sample's `table` script builds the app and prints the framework's own table.

import { expect, test } from "bun:test";
import { Sample } from "../sample.ts";

function compare(name: string, [program, script]: string[], ours: (sample: Sample) => string[]) {
  const sample = new Sample(import.meta.dir, name);
  try {
    const theirs = new Set<string>(JSON.parse(sample.run(program, script)));
    expect(theirs.size).toBeGreaterThan(6);
    expect(ours(sample).sort()).toEqual([...theirs].sort());
  } finally {
    sample.remove();
  }
}

function routes(sample: Sample): string[] {
  return sample.ourRoutes().flatMap((it) => (it.methods ?? ["?"]).map((by) => `${by} ${it.url}`));
}

const IN_BUN = [process.execPath, "table.ts"];

test("our routes are those of Express", () => compare("express", ["node", "table.cjs"], routes));

for (const name of ["hono", "fastify", "elysia", "nest"]) {
  test(`our routes are those of ${name}`, () => compare(name, IN_BUN, routes));
}

test("our procedures are those of tRPC", () =>
  compare("trpc", IN_BUN, (sample) =>
    sample.ourApp().procedures.map((it) => `${it.type} ${it.name}`),
  ));
