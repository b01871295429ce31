import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Sample } from "../sample.ts";

interface Table {
  base: string;
  rows: { id: string; page: string[]; api: string[] }[];
}

const ANY = ["GET", "POST", "PUT", "DELETE", "PATCH", "OPTIONS", "HEAD"];

const sample = new Sample(import.meta.dir);
afterAll(() => sample.remove());

test("our routes are SvelteKit's", () => {
  // Before the build, as in a fresh checkout.
  const ours = sample.ourRoutes().map(({ url, kind, methods }) => line(url, kind, methods ?? []));

  sample.run("node", join(import.meta.dir, "node_modules/vite/bin/vite.js"), "build");
  const { base, rows }: Table = JSON.parse(readFileSync(join(sample.root, "table.json"), "utf8"));
  const theirs = rows.flatMap((row) =>
    (["page", "api"] as const)
      .filter((kind) => row[kind].length > 0)
      .map((kind) => line(base + url(row.id), kind, row[kind].includes("*") ? ANY : row[kind])),
  );

  expect(theirs.length).toBeGreaterThan(20);
  expect(ours.sort()).toEqual(theirs.sort());
});

function line(url: string, kind: string, methods: string[]): string {
  return `${url} ${kind} ${[...methods].sort()}`;
}

function url(id: string): string {
  return id
    .replace(/\/\([^)]+\)|\/$/g, "")
    .replace(/\[[xu]\+(\w+)\]/g, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)))
    .replace(/\[\.\.\.[^\]]+\]/g, "*?")
    .replace(/\[\[(\w+)(=\w+)?\]\]/g, ":$1?")
    .replace(/\[(\w+)(=\w+)?\]/g, ":$1");
}
