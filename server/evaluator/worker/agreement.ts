// Compares two runs under different made-up conditions. What differs is not a fact.

import { isRecord } from "./facts.ts";
import type { Facts } from "./wire.ts";

const SCHEMA_MAPS = ["properties", "patternProperties", "$defs"];
const SCHEMA_LISTS = ["anyOf", "oneOf", "allOf", "prefixItems"];
const SCHEMAS = ["items", "additionalProperties", "propertyNames", "not"];

type Same = (one: unknown, other: unknown) => boolean;

type IsTainted = (text: string) => boolean;

/** Makes unknown each fact that holds a tainted text. */
export function withoutTexts(facts: Facts, isTainted: IsTainted): Facts {
  return holds(facts, isTainted) ? agreedFacts(facts, facts, isTainted) : facts;
}

export function agreedFacts(one: Facts, other: Facts, isTainted: IsTainted): Facts {
  const same: Same = (a, b) => Bun.deepEquals(a, b) && !holds(a, isTainted);
  const facts = agreed(one, other, same) as Facts;
  if (isRecord(one.input)) facts.input = agreedSchema(one.input, other.input, same);
  return facts;
}

function holds(value: unknown, isTainted: IsTainted): boolean {
  if (Array.isArray(value)) return value.some((item) => holds(item, isTainted));
  if (isRecord(value)) {
    const isName = (key: string) => isRecord(value[key]) && isTainted(key);
    return Object.keys(value).some((key) => isName(key) || holds(value[key], isTainted));
  }
  return (typeof value === "string" || typeof value === "number") && isTainted(String(value));
}

function agreed(one: unknown, other: unknown, same: Same): unknown {
  if (Array.isArray(one) && Array.isArray(other) && one.length === other.length) {
    return one.map((item, index) => agreed(item, other[index], same));
  }
  if (isRecord(one) && isRecord(other)) {
    const keys = Object.keys({ ...one, ...other });
    // A site is a path on disk, which may look like anything.
    const compare = (key: string) =>
      key === "site" ? one[key] : agreed(one[key], other[key], same);
    return Object.fromEntries(keys.map((key) => [key, compare(key)]));
  }
  return same(one, other) ? one : null;
}

/**
 * Keeps what two schemas agree on. Dropping a keyword only says less, but dropping a field would
 * mislead.
 */
function agreedSchema(one: unknown, other: unknown, same: Same): unknown {
  if (same(one, other)) return one;
  if (!isRecord(one) || !isRecord(other) || !same(one.required, other.required)) return null;
  const schema: Facts = {};
  for (const [keyword, a] of Object.entries(one)) {
    const b = other[keyword];
    if (same(a, b)) {
      schema[keyword] = a;
    } else if (SCHEMA_MAPS.includes(keyword)) {
      if (!isRecord(a) || !isRecord(b) || !same(Object.keys(a), Object.keys(b))) return null;
      const field = (key: string) => [key, agreedSchema(a[key], b[key], same) ?? {}];
      schema[keyword] = Object.fromEntries(Object.keys(a).map(field));
    } else if (SCHEMA_LISTS.includes(keyword) && Array.isArray(a) && Array.isArray(b)) {
      if (a.length !== b.length) continue;
      schema[keyword] = a.map((item, index) => agreedSchema(item, b[index], same) ?? {});
    } else if (SCHEMAS.includes(keyword)) {
      schema[keyword] = agreedSchema(a, b, same) ?? {};
    }
  }
  return schema;
}
