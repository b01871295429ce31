// Made-up values for the variables without which a module will not load. As few as possible get
// one, since a stand-in hides the default in `env.MODEL ?? "default"`.

import type { Run } from "./run.ts";
import { both, type Demand, shapes } from "./shapes.ts";
import { isSet } from "./variables.ts";

type RunWith = (names: string[]) => Promise<Run>;

const ROUND_LIMIT = 40;
const SEARCH_LIMIT = 64;
/** What is left of a stand-in after a change of case, or after a URL is taken apart. */
const MARK = /agentsmap.?(stand.?in|other)|48151|37337/i;

/** The variables that get a module as far as it can go, and its run with them. */
export async function findStandIns(
  plain: Run,
  runWith: RunWith,
): Promise<{ names: string[]; last: Run }> {
  let names: string[] = [];
  let last = plain;
  for (let round = 0; round < ROUND_LIMIT; round++) {
    if (!last.trouble || last.trouble.beforeRunning) break;
    const { text } = last.trouble;
    let more = namedIn(last).filter((name) => !names.includes(name));
    let next = more.length > 0 ? await runWith([...names, ...more]) : last;
    if (next.trouble?.text === text) {
      // A message that stays the same may be a validator's that turns the stand-in down.
      // The answer is not shared between modules: it depends on what else each one needs.
      more = await search(last, names, runWith);
      if (more.length === 0) break;
      next = await runWith([...names, ...more]);
    }
    names = [...names, ...more];
    last = next;
  }
  return { names, last };
}

/** The values for one module, which come to suit its validators. */
export class StandIns {
  readonly #demands = new Map<string, Demand>();

  choices(name: string): string[] {
    return shapes(name, this.#demands.get(name));
  }

  /** The `varied` names get their value number `turn`, or their last. The rest get their first. */
  values(names: string[], varied: string[] = [], turn = 1): Record<string, string> {
    const value = (name: string) => {
      const choices = this.choices(name);
      return choices[varied.includes(name) ? Math.min(turn, choices.length - 1) : 0] ?? "";
    };
    return Object.fromEntries(names.map((name) => [name, value(name)]));
  }

  learn({ demands }: Run): void {
    for (const [name, demand] of demands) {
      this.#demands.set(name, both(this.#demands.get(name) ?? {}, demand));
    }
  }
}

export function hasStandIn(value: unknown): boolean {
  return MARK.test(JSON.stringify(value) ?? "");
}

export function withoutStandIns(message: string, values: Record<string, string>): string {
  if (Object.keys(values).length === 0) return message;
  const whole = Object.entries(values).reduce((text, [name, value]) => {
    return hasStandIn(value) ? text.replaceAll(value, `<${name}>`) : text;
  }, message);
  // A part of a stand-in, such as the host of a URL, is replaced too.
  return whole.replace(/[\w.-]+/g, (word) => (MARK.test(word) ? "<stand-in>" : word));
}

/** What to add to a failure's cause, if variables may be behind it. */
export function advice(last: Run, given: string[]): string {
  if (!last.trouble || last.trouble.beforeRunning) return "";
  const read = [...given, ...last.unset];
  const named = read.filter((name) => wordsOf(last).includes(name));
  const names = (named.length > 0 ? named : read).slice(-8);
  if (names.length === 0) return "";
  const line = `"evalEnv": { ${names.map((name) => `"${name}": "…"`).join(", ")} }`;
  return ` (it reads ${names.join(", ")}; to give harmless values, add ${line} to .agents-md.json)`;
}

/** A name that was never seen being read may have been read from a copy, `{ ...process.env }`. */
function namedIn(run: Run): string[] {
  const words = wordsOf(run);
  const read = run.unset.filter((name) => words.includes(name));
  if (read.length > 0) return read;
  const likely = (word: string) =>
    word.includes("_") ||
    run.trouble?.paths.includes(word) ||
    run.trouble?.text.includes(`"${word}"`);
  return words.filter((word) => /^[A-Z][A-Z\d_]*$/.test(word) && likely(word) && !isSet(word));
}

function wordsOf(run: Run): string[] {
  return [...new Set(run.trouble?.text.match(/\w+/g))];
}

/** For a message that names nothing: sets all that was read, then takes back what is not needed. */
async function search(failed: Run, given: string[], runWith: RunWith): Promise<string[]> {
  const outcome = async (names: string[]) => (await runWith([...given, ...names])).trouble?.text;
  const candidates: string[] = [];
  let last = failed;
  // A loop over names fails in the same words for each, and reads the next only then.
  while (last.trouble?.text === failed.trouble?.text) {
    const fresh = last.unset.filter((name) => !candidates.includes(name)).slice(-SEARCH_LIMIT);
    if (fresh.length === 0 || candidates.length >= SEARCH_LIMIT) return [];
    candidates.push(...fresh);
    last = await runWith([...given, ...candidates]);
  }
  const best = last.trouble?.text;
  let needed = candidates;
  for (const name of candidates) {
    const rest = needed.filter((other) => other !== name);
    if (rest.length > 0 && (await outcome(rest)) === best) needed = rest;
  }
  return needed;
}
