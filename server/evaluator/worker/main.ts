// A single-use worker: it evaluates one order and is then killed.
// Usage: main.ts <events file> <--warm | --cold> [passive imports]

import { openEvents, readOrder } from "./channel.ts";
import { evaluate } from "./evaluate.ts";
import { Graph, passiveImports, preload } from "./graph.ts";
import { isDirty, isolate } from "./isolation.ts";
import { takeReads, watchReads } from "./reads.ts";
import { warmUpZod } from "./schema.ts";
import { giveVariables } from "./variables.ts";

/** The first version with `--no-env-file`. An older Bun would silently ignore the flag. */
const OLDEST_BUN = "1.3.3";

async function main(events: string, warm: boolean, passive: string[]): Promise<void> {
  const emit = openEvents(events);
  if (Bun.semver.order(Bun.version, OLDEST_BUN) < 0) {
    return emit({ tooOld: `it is version ${Bun.version}, and ${OLDEST_BUN} or later is needed` });
  }

  const orderRead = new Int32Array(new SharedArrayBuffer(4));
  new Worker(`${import.meta.dir}/watchdog.ts`).postMessage({ events, orderRead });
  watchReads();
  for (const specifier of passive) passiveImports.add(specifier);
  if (warm) {
    await warmUpZod();
    for (const specifier of passive) await preload(specifier);
    // Nothing imports this file, so it can stand for a module.
    new Graph(`${import.meta.dir}/wire.ts`).unload();
  }
  isolate();

  const order = readOrder();
  Atomics.store(orderRead, 0, 1);
  Atomics.notify(orderRead, 0);
  if (!order) return;

  giveVariables(order.variables);
  emit("ready");
  for (const [index, request] of order.requests.entries()) {
    const graph = new Graph(request.file);
    const { outcome, doubtful } = await evaluate(
      {
        request,
        graph,
        variables: order.variables,
        timeoutMs: order.timeoutMs,
        first: index === 0,
      },
      () => emit({ running: graph.takeNew() }),
    );
    const reads = takeReads(graph.texts());
    emit({ done: { outcome, loaded: graph.takeNew(), reads, doubtful, dirty: isDirty() } });
    if (isDirty()) return;
  }
}

const exit = process.exit;
// Without this timer, Bun would exit silently when a module awaits a promise that never settles.
setInterval(() => {}, 2 ** 30);
main(process.argv[2] ?? "", process.argv[3] === "--warm", process.argv.slice(4)).then(
  () => exit(0),
  (error) => {
    console.error(error);
    exit(70);
  },
);
