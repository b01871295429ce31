// A thread that goes on running while a module spins.

import { openEvents } from "./channel.ts";

declare const self: Worker;

const MEMORY_LIMIT = 2 ** 30;

/** `process.exit` would end this thread alone. */
const die = () => process.kill(process.pid, "SIGKILL");

self.onmessage = ({ data }: MessageEvent<{ events: string; orderRead: Int32Array }>) => {
  // Until then the main thread reads stdin, and nothing of the project runs.
  Atomics.wait(data.orderRead, 0, 0);
  // The pool holds stdin open for as long as it lives, however it ends.
  Bun.stdin.bytes().then(die, die);
  setInterval(() => {
    if (process.memoryUsage.rss() < MEMORY_LIMIT) return;
    openEvents(data.events)("outOfMemory");
    die();
  }, 50);
};
