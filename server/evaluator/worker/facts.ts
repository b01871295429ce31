// What an agent, a tool or a job says about itself.

import { inputSchema } from "./schema.ts";
import type { Facts } from "./wire.ts";

const TEXTS = {
  agent: ["name", "model"],
  tool: ["name", "description"],
  job: ["name", "schedule", "tz"],
};

/** A key that is there without a usable value stays as `undefined`, for `holes.ts` to judge. */
export function moduleFacts(task: keyof typeof TEXTS, exported: unknown, file: string): Facts {
  const facts: Facts = {};
  if (!isRecord(exported)) return facts;
  for (const key of TEXTS[task]) {
    const value = exported[key];
    if (typeof value === "string") facts[key] = value;
    else if (key in exported && isBlank(value)) facts[key] = undefined;
  }
  for (const key of task === "agent" ? ["tools", "triggers"] : []) {
    const list = exported[key];
    if (Array.isArray(list)) facts[key] = Array.from(list, entry);
    else if (key in exported && isBlank(list)) facts[key] = undefined;
  }
  if (task === "tool" && exported.input !== undefined) {
    facts.input = inputSchema(exported.input, file);
  }
  return facts;
}

function entry(item: unknown): string | false | undefined {
  if (typeof item === "string") return item;
  return isBlank(item) ? undefined : false;
}

function isBlank(value: unknown): boolean {
  return value == null || Number.isNaN(value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
