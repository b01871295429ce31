// Made-up values for the variables without which a module will not load. As few as possible get
// one, since a stand-in hides the default in `env.MODEL ?? "default"`.

import type { Run } from "./run.ts";
import { isSet } from "./variables.ts";

type RunWith = (names: string[]) => Promise<Run>;

const ROUND_LIMIT = 40;
const SEARCH_LIMIT = 64;
/** What is left of a stand-in after a change of case, or after a URL is taken apart. */
const MARK = /agentsmap.?(stand.?in|other)|48151|37337/i;

/** Many modules fail in the same shared file, and one search serves them all. */
const cures = new Map<string, string[]>();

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
      const key = JSON.stringify([text, names, last.unset]);
      more = cures.get(key) ?? (await search(last, names, runWith));
      cures.set(key, more);
      if (more.length === 0) break;
      next = await runWith([...names, ...more]);
    }
    names = [...names, ...more];
    last = next;
  }
  return { names, last };
}

/** The two variants differ in text and in length, so that what is derived from them differs too. */
export function standInValues(names: string[], variant: 0 | 1): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, shapes(name)[variant]]));
}

export function hasStandIn(value: unknown): boolean {
  return MARK.test(JSON.stringify(value) ?? "");
}

export function withoutStandIns(message: string, names: string[]): string {
  return names.reduce((text, name) => {
    const [value] = shapes(name);
    return hasStandIn(value) ? text.replaceAll(value, `<${name}>`) : text;
  }, message);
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
  const likely = (word: string) => word.includes("_") || run.trouble?.text.includes(`"${word}"`);
  return words.filter((word) => /^[A-Z][A-Z\d_]+$/.test(word) && likely(word) && !isSet(word));
}

function wordsOf(run: Run): string[] {
  return [...new Set(run.trouble?.text.match(/\w+/g))];
}

/** For a message that names nothing: sets all that was read, then takes back what is not needed. */
async function search(failed: Run, given: string[], runWith: RunWith): Promise<string[]> {
  const outcome = async (names: string[]) => (await runWith([...given, ...names])).trouble?.text;
  const candidates = failed.unset.slice(-SEARCH_LIMIT);
  if (candidates.length === 0) return [];
  const best = await outcome(candidates);
  if (best === failed.trouble?.text) return [];
  let needed = candidates;
  for (const name of candidates) {
    const rest = needed.filter((other) => other !== name);
    if (rest.length > 0 && (await outcome(rest)) === best) needed = rest;
  }
  return needed;
}

function shapes(name: string): [string, string] {
  const has = (words: string) => new RegExp(`(^|_)(${words})(_|$)`, "i").test(name);
  const slug = name.toLowerCase().replaceAll("_", "-");
  // The domain `.invalid` never resolves.
  const hosts = [`agentsmap-stand-in.${slug}.invalid`, `x.agentsmap-other.${slug}-2.invalid`];
  if (name === "NODE_ENV") return ["production", "development"];
  if (has("URL|URI|DSN|ENDPOINT|ORIGIN")) {
    const database = has("DATABASE|DB|POSTGRES|PG") ? "postgres" : "https";
    const scheme = has("REDIS") ? "redis" : has("MONGO|MONGODB") ? "mongodb" : database;
    return [`${scheme}://${hosts[0]}`, `${scheme}://${hosts[1]}:37337/agentsmap-other`];
  }
  if (has("HOST|HOSTNAME|DOMAIN")) return [`${hosts[0]}`, `${hosts[1]}`];
  if (has("EMAIL")) return [`a@${hosts[0]}`, `bb@${hosts[1]}`];
  if (has("PORT|COUNT|LIMIT|MAX|MIN|SIZE|TIMEOUT|TTL|MS|SECONDS|RETRIES"))
    return ["48151", "37337"];
  if (has("ENABLE|ENABLED|DISABLE|DISABLED")) return ["true", "false"];
  // Long enough for the usual rule about secrets.
  return [
    `agentsmap-stand-in-${slug}-0123456789abcdef`,
    `x_agentsmap_other_${slug}_fedcba987654321000`,
  ];
}
