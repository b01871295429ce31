// Answers one request, with as many runs of its module as it takes to trust the facts.

import { agreedFacts } from "./agreement.ts";
import { isRecord } from "./facts.ts";
import { type Job, type Run, run } from "./run.ts";
import { advice, findStandIns, standInValues, withoutStandIns } from "./stand-ins.ts";
import type { Facts, Outcome } from "./wire.ts";

const KIB = 1024;
/** The pool's JSON parser stops at 128. */
const DEPTH_LIMIT = 100;

export interface Verdict {
  outcome: Outcome;
  /** An earlier module of the batch may be to blame. */
  doubtful: boolean;
}

export async function evaluate(job: Job, announce: () => void): Promise<Verdict> {
  const runWith = (names: string[], variant: 0 | 1 = 0): Promise<Run> => {
    announce();
    return run(job, { standIns: standInValues(names, variant), shiftClock: variant === 1 });
  };

  const plain = await runWith([]);
  const { names, last } = await findStandIns(plain, runWith);
  const explain = (cause: string) => withoutStandIns(cause, names) + advice(last, names);
  const doubtful = last.trouble !== null && !last.trouble.beforeRunning;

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
    const other = await runWith(names, 1);
    facts = agreedFacts(facts, other.facts ?? facts, names.length > 0);
  }
  for (const [index, plugin] of pluginsOf(facts).entries()) {
    const error = errors[index];
    plugin.error = typeof error === "string" ? explain(error) : null;
  }
  // Only a plugin's setup needed the stand-ins, so the rest is known without them.
  if (plain.facts && names.length > 0) facts = { ...plain.facts, plugins: facts.plugins };
  return { outcome: { value: facts }, doubtful };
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
