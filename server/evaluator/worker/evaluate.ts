// Answers one request, with as many runs of its module as it takes to trust the facts.

import { agreedFacts } from "./agreement.ts";
import { isRecord } from "./facts.ts";
import { type Job, type Run, run } from "./run.ts";
import { advice, findStandIns, hasStandIn, standInValues, withoutStandIns } from "./stand-ins.ts";
import type { Facts, Outcome } from "./wire.ts";

const KIB = 1024;
/** The pool's JSON parser stops at 128. */
const DEPTH_LIMIT = 100;

/** With `varied`, those names get their other value and the clock is shifted. */
type RunWith = (names: string[], varied?: string[]) => Promise<Run>;

export interface Verdict {
  outcome: Outcome;
  /** An earlier module of the batch may be to blame. */
  doubtful: boolean;
}

/** A package may have kept one, as in a client that it makes once. */
let gaveStandIns = false;

export async function evaluate(job: Job, announce: () => void): Promise<Verdict> {
  const mayInherit = gaveStandIns;
  const runWith: RunWith = (names, varied) => {
    announce();
    gaveStandIns ||= names.length > 0;
    return run(job, { standIns: standInValues(names, varied ?? []), shiftClock: !!varied });
  };

  const plain = await runWith([]);
  const { names, last } = await findStandIns(plain, runWith);
  const explain = (cause: string) => withoutStandIns(cause, names) + advice(last, names);
  let doubtful = last.trouble !== null && !last.trouble.beforeRunning;
  doubtful ||= mayInherit && hasStandIn(plain.facts);

  if (last.failure) {
    const { cause, site } = last.failure;
    return { outcome: { failed: { cause: explain(cause), site } }, doubtful };
  }
  let facts = last.facts;
  if (!facts) return { outcome: "noDefaultExport", doubtful };
  const excess = passedLimit(facts, job.request.task === "hooks" ? 16 * KIB * KIB : 256 * KIB);
  if (excess) return { outcome: { tooLarge: excess }, doubtful };

  // What a hook writes is the plugin's own business, even if it is the time.
  const volatile = job.request.task !== "hooks" && (last.readClock || job.graph.may("beRandom"));
  const errors = pluginsOf(facts).map((plugin) => plugin.error);
  if (names.length > 0 || volatile) {
    const other = await variedFacts(names, runWith);
    doubtful ||= !other;
    facts = agreedFacts(facts, other ?? facts, names.length > 0);
  }
  for (const [index, plugin] of pluginsOf(facts).entries()) {
    const error = errors[index];
    plugin.error = typeof error === "string" ? explain(error) : null;
  }
  // Only a plugin's setup needed the stand-ins, so the rest is known without them.
  if (plain.facts && names.length > 0) facts = { ...plain.facts, plugins: facts.plugins };
  return { outcome: { value: facts }, doubtful };
}

/** If a validator turns one of the other values down, the rest must still be varied. */
async function variedFacts(names: string[], runWith: RunWith): Promise<Facts | undefined> {
  let { facts } = await runWith(names, names);
  if (facts || names.length < 2) return facts;
  const varied: string[] = [];
  for (const name of names) {
    const tried = await runWith(names, [...varied, name]);
    if (!tried.facts) continue;
    varied.push(name);
    facts = tried.facts;
  }
  return facts;
}

function pluginsOf(facts: Facts): Facts[] {
  return Array.isArray(facts.plugins) ? facts.plugins.filter(isRecord) : [];
}

function passedLimit(facts: Facts, bytes: number): string | undefined {
  if (isDeeperThan(facts, DEPTH_LIMIT)) return `its result is over ${DEPTH_LIMIT} levels deep`;
  if (Buffer.byteLength(JSON.stringify(facts)) <= bytes) return undefined;
  return `its result is over ${bytes < KIB * KIB ? `${bytes / KIB} KB` : `${bytes / KIB / KIB} MB`}`;
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}
