// The order comes on stdin. Events go to a file, because modules print.

import type { Event, Order } from "./wire.ts";

// An `import` of "node:fs" would also load its streams, which takes longer than all of this worker.
const { openSync, readSync, writeSync } = process.getBuiltinModule("node:fs");
const { parse, stringify } = JSON;

export function openEvents(path: string): (event: Event) => void {
  const file = openSync(path, "a");
  return (event) => {
    const line = Buffer.from(`${withoutLoneSurrogates(stringify(event))}\n`);
    for (let written = 0; written < line.length; ) written += writeSync(file, line, written);
    try {
      // Any output makes the pool look at the file, so that it need not poll.
      writeSync(1, "\n");
    } catch {
      // If the pipe is full, the pool has unread output and wakes anyway.
    }
  };
}

/** Blocks, so that a waiting spare runs no timers. Returns `undefined` if the pool is gone. */
export function readOrder(): Order | undefined {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const length = readSync(0, chunk);
    if (length === 0) return undefined;
    chunks.push(chunk.subarray(0, length));
  }
  return parse(Buffer.concat(chunks).toString());
}

/** Lone surrogates are valid in JavaScript's strings, but not in Rust's. */
function withoutLoneSurrogates(json: string): string {
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found.length > 2 ? "\ufffd" : found));
}
