// The values that a variable's stand-in takes: by its name, and by what a validator asked for.

import type { Issue } from "./issues.ts";

/** What issues have said that a variable must be. */
export interface Demand {
  values?: string[];
  format?: string;
  prefix?: string;
  suffix?: string;
  includes?: string;
  numeric?: boolean;
  least?: number;
  most?: number;
  shortest?: number;
  longest?: number;
}

const LENGTH_LIMIT = 4096;
const UUIDS = (version: number) => [
  `00048151-0000-${version}000-8000-000000000000`,
  `fff37337-ffff-${version}fff-bfff-ffffffffffff`,
];
const FORMATS: Record<string, string[]> = {
  uuid: UUIDS(4),
  guid: UUIDS(4),
  ipv4: ["192.0.2.1", "198.51.100.22"],
  ipv6: ["2001:db8::1", "2001:db8:2::22"],
  date: ["2001-02-03", "2012-11-25"],
  datetime: ["2001-02-03T04:05:06Z", "2012-11-25T17:28:39Z"],
  hex: ["048151ab".repeat(8), "fe37337d".repeat(8)],
  base64: ["agentsmapstandin".repeat(3), "Xxagentsmapother".repeat(4)],
};
/** A word of a name that gives the same shape as the format. */
const WORDS: Record<string, string> = { url: "URL", email: "EMAIL", hostname: "HOST" };

export function demandOf(issue: Issue): Demand {
  const { code, origin, format, prefix, suffix, includes } = issue;
  if (code === "invalid_union") return (issue.errors ?? []).flat().map(demandOf).reduce(both, {});
  if (issue.expected === "stringbool") return { values: ["true", "false"] };
  const values = issue.values ?? issue.options;
  if (Array.isArray(values)) return { values: values.map(String) };
  if (code === "invalid_type") return { numeric: /number|int/.test(`${issue.expected}`) };
  if (code === "too_small" || code === "too_big") {
    const bound = Number(issue.minimum ?? issue.maximum);
    if (origin === "string") return code === "too_small" ? { shortest: bound } : { longest: bound };
    const step = issue.inclusive === false ? 1 : 0;
    const range = code === "too_small" ? { least: bound + step } : { most: bound - step };
    return /number|int/.test(`${origin}`) ? { numeric: true, ...range } : {};
  }
  const known = format !== undefined && (format in FORMATS || format in WORDS);
  return { format: known ? format : undefined, prefix, suffix, includes };
}

export function both(one: Demand, other: Demand): Demand {
  const said = Object.entries(other).filter(([, value]) => value !== undefined && value !== false);
  const values = [...new Set([...(one.values ?? []), ...(other.values ?? [])])];
  return { ...one, ...Object.fromEntries(said), ...(values.length > 0 && { values }) };
}

/**
 * Returns a variable's stand-ins. They differ in text and, where allowed, in length, so that
 * derived values differ too.
 */
export function shapes(name: string, demand: Demand = {}): string[] {
  if (demand.values) return demand.values;
  if (demand.numeric) return numbers(demand);
  const { format = "", prefix = "", suffix = "", includes = "" } = demand;
  return (FORMATS[format] ?? byName(name, WORDS[format])).map((shape) => {
    const url = prefix.includes("://") || prefix.endsWith(":");
    const core = url
      ? shape.replace(/^\w+:/, "").replace(prefix.includes("//") ? "//" : "", "")
      : shape;
    const start = core.startsWith(prefix) ? "" : prefix;
    const room = (length: number) => Math.max(0, length - (start + includes + suffix).length);
    const sized = core
      .padEnd(room(Math.min(demand.shortest ?? 0, LENGTH_LIMIT)), "a")
      .slice(0, room(demand.longest ?? LENGTH_LIMIT));
    return start + sized + includes + suffix;
  });
}

function numbers({ least, most }: Demand): string[] {
  const high = most ?? Math.max(48151, (least ?? 0) * 2);
  const low = least ?? (high > 37337 ? 37337 : high > 1 ? 1 : high - 1);
  return [String(high), String(low)];
}

function byName(name: string, kind?: string): string[] {
  const has = (words: string, text = kind ?? name) =>
    new RegExp(`(^|_)(${words})(_|$)`, "i").test(text);
  const slug = name.toLowerCase().replaceAll("_", "-");
  // The domain `.invalid` never resolves.
  const hosts = [`agentsmap-stand-in.${slug}.invalid`, `x.agentsmap-other.${slug}-2.invalid`];
  if (name === "NODE_ENV") return ["production", "development"];
  if (has("URL|URI|DSN|ENDPOINT|ORIGIN")) {
    const database = has("DATABASE|DB|POSTGRES|PG", name) ? "postgres" : "https";
    const scheme = has("REDIS", name) ? "redis" : has("MONGO|MONGODB", name) ? "mongodb" : database;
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
