// Runs seeded random apps in their real frameworks, and holds our inventory against what they do.
//
// `cargo xtask test` runs this. By hand, after `npm ci` in this folder:
//
//   AGENTSMAP_BINARY=<absolute path> bun test ./generated.test.ts
//
//   -t hono                        One framework: express, hono, fastify, elysia, nest or koa.
//   AGENTSMAP_FUZZ=50              Fifty times the 40 apps for each framework. Every run also has
//                                  an app for each exotic feature that its seeds do not reach.
//   AGENTSMAP_SEED=12              One app. It prints the files, and what we state.
//   AGENTSMAP_FEATURE=narrow-guard Of those apps, the ones with this exotic feature, or `ordinary`.
//
// Each line that starts with `--` is one kind of false statement, for one set of features.

import { expect, test } from "bun:test";
import { tryBatch } from "./generated/batch.ts";
import { type App, type Generator, generate, seedsOf } from "./generated/draft.ts";
import { elysia } from "./generated/elysia.ts";
import { express } from "./generated/express.ts";
import { fastify } from "./generated/fastify.ts";
import { hono } from "./generated/hono.ts";
import { koa } from "./generated/koa.ts";
import { nest } from "./generated/nest.ts";
import { fixture, Report } from "./generated/report.ts";
import { claims } from "./generated/stated.ts";

const { AGENTSMAP_FUZZ, AGENTSMAP_SEED, AGENTSMAP_FEATURE } = process.env;
const COUNT = Math.ceil(40 * Number(AGENTSMAP_FUZZ || 1));
const BATCH = 200;
/** Doubting everything is never false, so doubts about ordinary apps are bounded. */
const MOST_DOUBT = 0.05;

function appsOf(generator: Generator): App[] {
  if (AGENTSMAP_SEED) return [generate(generator, Number(AGENTSMAP_SEED))];
  const apps = seedsOf(generator, COUNT).map((seed) => generate(generator, seed));
  if (!AGENTSMAP_FEATURE) return apps;
  if (AGENTSMAP_FEATURE === "ordinary") return apps.filter((it) => it.exotic.length === 0);
  return apps.filter((it) => it.exotic.includes(AGENTSMAP_FEATURE));
}

function check(generator: Generator): void {
  const apps = appsOf(generator);
  const report = new Report();
  for (let start = 0; start < apps.length; start += BATCH) {
    for (const trial of tryBatch(generator.name, apps.slice(start, start + BATCH))) {
      report.add(trial);
      if (!AGENTSMAP_SEED) continue;
      const { middleware, partial = [] } = trial.stated;
      const facts = [...claims(trial.stated), ...middleware, ...partial];
      if (report.failed.length === 0) console.log(fixture(trial.app));
      console.log(facts.map((it) => JSON.stringify(it)).join("\n"));
    }
  }
  console.log(`${report.faults()}\n${generator.name}\n${report.totals()}`);
  const { ordinary, failed } = report;
  expect(failed.length, "apps with a false statement").toBe(0);
  expect(ordinary.unsure, "ordinary handlers in doubt").toBeLessThanOrEqual(
    ordinary.handlers * MOST_DOUBT,
  );
  expect(ordinary.partial, "ordinary apps that are partial").toBeLessThanOrEqual(
    ordinary.apps * MOST_DOUBT,
  );
}

for (const generator of [express, hono, fastify, elysia, nest, koa]) {
  test(`we state nothing false of ${generator.name}`, () => check(generator), COUNT * 10_000);
}
