// A program that runs a batch of apps, and writes down what each request did.
// It reads `jobs.json` and writes `observed.json`, in the folder that it is given.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Generator } from "./draft.ts";
import { DRIVERS } from "./drivers.ts";
import { concrete, fromFramework } from "./urls.ts";

export interface Job {
  entry: string;
  /** The stated routes, as a method or `ALL`, and a pattern. */
  stated: [string, string][];
}

export interface Exchange {
  method: string;
  url: string;
  /** The guards that ran. */
  ran: string[];
  /** The word of the handler that answered. */
  word: string | null;
}

export interface Observed {
  exchanges: Exchange[];
  error?: string;
}

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

const [framework, folder] = process.argv.slice(2);
const drive = await DRIVERS[framework as Generator["name"]]();
let current: Exchange;

Object.assign(globalThis, {
  allows(name: string): boolean {
    // What runs after a handler has answered and called `next` did not guard it.
    if (current.word === null) current.ran.push(name);
    return true;
  },
  answer(word: string): string {
    current.word = word;
    return word;
  },
});

async function observe({ entry, stated }: Job): Promise<Exchange[]> {
  const module = await import(entry);
  const { table, send } = await drive(await (module.build?.() ?? module.app));
  const exchanges = new Map<string, Exchange>();
  for (const [by, pattern] of [...stated, ...table.map(([by, it]) => [by, fromFramework(it)])]) {
    for (const method of METHODS.filter((it) => by === "ALL" || by === it)) {
      for (const url of concrete(pattern).flat()) {
        if (exchanges.has(method + url)) continue;
        current = { method, url, ran: [], word: null };
        exchanges.set(method + url, current);
        await send(method, url);
      }
    }
  }
  return [...exchanges.values()];
}

const observed: Observed[] = [];
for (const job of JSON.parse(readFileSync(join(folder, "jobs.json"), "utf8")) as Job[]) {
  try {
    observed.push({ exchanges: await observe(job) });
  } catch (error) {
    observed.push({ exchanges: [], error: String(error) });
  }
}
writeFileSync(join(folder, "observed.json"), JSON.stringify(observed));
process.exit(0);
