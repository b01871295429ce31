// Answers one request, with as many runs of its module as it takes to trust the facts.

import { agreedFacts, withoutTexts } from "./agreement.ts";
import { isRecord } from "./facts.ts";
import { atFaceValue, withoutHoles } from "./holes.ts";
import { type Job, type Run, run } from "./run.ts";
import { hasSecret } from "./secrets.ts";
import { advice, findStandIns, hasStandIn, StandIns, withoutStandIns } from "./stand-ins.ts";
import { hasPackageReadAny } from "./variables.ts";
import type { Facts, Outcome } from "./wire.ts";

const KIB = 1024;
/** The pool's JSON parser stops at 128. */
const DEPTH_LIMIT = 100;
/** How often a run is repeated with stand-ins that suit a validator better. */
const FIT_LIMIT = 5;
/** How many values of an enum are tried. */
const TURN_LIMIT = 16;

/** With `varied`, those names get their value number `turn`, and clock and machine are shifted. */
type RunWith = (names: string[], varied?: string[], turn?: number) => Promise<Run>;

export interface Verdict {
  outcome: Outcome;
  /** An earlier module of the batch may be to blame. */
  doubtful: boolean;
}

/** A package may keep a stand-in from an earlier run, as in a client that it creates once. */
let gaveStandIns = false;

export async function evaluate(job: Job, announce: () => void): Promise<Verdict> {
  const mayInherit = gaveStandIns;
  const standIns = new StandIns();
  const runWith: RunWith = async (names, varied, turn) => {
    gaveStandIns ||= names.length > 0;
    for (let fit = 0; ; fit++) {
      announce();
      const values = standIns.values(names, varied, turn);
      const result = await run(job, { standIns: values, shifted: !!varied });
      if (!result.trouble || fit === FIT_LIMIT) return result;
      standIns.learn(result);
      if (Bun.deepEquals(values, standIns.values(names, varied, turn))) return result;
    }
  };

  const plain = await runWith([]);
  const { names, last } = await findStandIns(plain, runWith);
  const given = standIns.values(names);
  const explain = (cause: string) => withoutStandIns(cause, given) + advice(last, names);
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

  // A hook's output is taken as it is, even if it depends on the time.
  const isHook = job.request.task === "hooks";
  const volatile =
    !isHook && (last.readClock || last.machine.length > 0 || job.graph.may("beRandom"));
  const errors = pluginsOf(facts).map((plugin) => plugin.error);
  const turns = Math.max(
    volatile ? 2 : 0,
    ...names.map((name) => Math.max(2, standIns.choices(name).length)),
  );
  for (let turn = 1; turn < Math.min(turns, TURN_LIMIT); turn++) {
    const { other, varied } = await variedFacts(names, turn, runWith);
    doubtful ||= !other;
    // A stand-in that could not be varied can still be recognised in the facts by its text.
    const fixed = names.filter((name) => !varied.includes(name)).map((name) => given[name] ?? "");
    if (!other && !isHook) fixed.push(...last.machine);
    const isMadeUp = (text: string) =>
      (names.length > 0 && hasStandIn(text)) ||
      fixed.some((value) => (value.length > 3 ? text.includes(value) : text === value));
    facts = agreedFacts(facts, other ?? facts, isMadeUp);
  }
  // Only a plugin's setup needed the stand-ins, so the rest is known without them.
  if (plain.facts && names.length > 0) {
    facts = facts.plugins === undefined ? facts : { ...plain.facts, plugins: facts.plugins };
  }

  if (!isHook) {
    const readUnset = last.unset.length > 0 || names.length > 0 || job.graph.may("copyVariables");
    const cautious = readUnset || hasPackageReadAny() ? withoutHoles(facts, job.graph) : undefined;
    facts = cautious && readUnset ? cautious : atFaceValue(facts);
    // A package reads its variables only for the first module that loads it.
    doubtful ||= cautious !== undefined && !Bun.deepEquals(facts, cautious);
  }
  facts = withoutTexts(facts, (text) => hasSecret(text, job.request.markdown ?? ""));
  for (const [index, plugin] of pluginsOf(facts).entries()) {
    const error = errors[index];
    plugin.error = typeof error === "string" ? explain(error) : null;
  }
  return { outcome: { value: facts }, doubtful };
}

/** If a validator turns one of the other values down, the rest must still be varied. */
async function variedFacts(
  names: string[],
  turn: number,
  runWith: RunWith,
): Promise<{ other?: Facts; varied: string[] }> {
  let other = (await runWith(names, names, turn)).facts;
  if (other || names.length < 2) return { other, varied: other ? names : [] };
  const varied: string[] = [];
  for (const name of names) {
    const tried = await runWith(names, [...varied, name], turn);
    if (!tried.facts) continue;
    varied.push(name);
    other = tried.facts;
  }
  return { other, varied };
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
