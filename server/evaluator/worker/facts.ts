// What an agent, a tool or a job says about itself.

import { inputSchema } from "./schema.ts";
import type { Facts } from "./wire.ts";

const TEXTS = {
  agent: ["name", "model"],
  tool: ["name", "description"],
  job: ["name", "schedule", "tz"],
};

export function moduleFacts(task: keyof typeof TEXTS, exported: unknown, file: string): Facts {
  const facts: Facts = {};
  if (!isRecord(exported)) return facts;
  for (const key of TEXTS[task]) {
    const value = exported[key];
    if (typeof value === "string") facts[key] = value;
  }
  for (const key of task === "agent" ? ["tools", "triggers"] : []) {
    const list = exported[key];
    if (!Array.isArray(list)) continue;
    facts[key] = Array.from(list, (item) => (typeof item === "string" ? item : null));
  }
  if (task === "tool" && exported.input !== undefined) {
    facts.input = inputSchema(exported.input, file);
  }
  return facts;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
