import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { type Route, Sample } from "../sample.ts";

const sample = new Sample(import.meta.dir);
afterAll(() => sample.remove());

const lines = (routes: Route[]) =>
  routes.map(({ url, kind, methods }) => `${url} ${kind} ${methods}`).sort();

test("our routes are those that Next.js builds", () => {
  const ours = lines(sample.ourRoutes());
  const next = join(import.meta.dir, "node_modules/next/dist/bin/next");
  sample.run("node", next, "build", "--experimental-build-mode", "compile");
  const theirs = lines(JSON.parse(sample.run("node", join(import.meta.dir, "table.cjs"))));

  expect(theirs.length).toBeGreaterThan(30);
  expect(ours).toEqual(theirs);
});
