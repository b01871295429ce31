// Compares two runs under different made-up conditions. What differs is not a fact.

import { isRecord } from "./facts.ts";
import { hasStandIn } from "./stand-ins.ts";
import type { Facts } from "./wire.ts";

const SCHEMA_MAPS = ["properties", "patternProperties", "$defs"];
const SCHEMA_LISTS = ["anyOf", "oneOf", "allOf", "prefixItems"];
const SCHEMAS = ["items", "additionalProperties", "propertyNames", "not"];

type Same = (one: unknown, other: unknown) => boolean;

export function agreedFacts(one: Facts, other: Facts, usedStandIns: boolean): Facts {
  const same: Same = (a, b) => Bun.deepEquals(a, b) && !(usedStandIns && hasStandIn(a));
  const facts = agreed(one, other, same) as Facts;
  if (isRecord(one.input)) facts.input = agreedSchema(one.input, other.input, same);
  return facts;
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

/** Without a keyword, a schema says less but nothing false. Without a field, it would mislead. */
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
