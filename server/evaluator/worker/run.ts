// One run of a module, which leaves the process as it found it.

import { setClock, wasClockRead } from "./clock.ts";
import { configFacts, hookFacts } from "./config.ts";
import { isRecord, moduleFacts } from "./facts.ts";
import { describe, type Failure, thrownIssues } from "./failure.ts";
import type { Graph } from "./graph.ts";
import { markDirty, restore, untilExit } from "./isolation.ts";
import { machineReads, setMachine } from "./machine.ts";
import { addReads } from "./reads.ts";
import type { Demand } from "./shapes.ts";
import { demandsMade, isReadByPackage, noteIssue, setStandIns, unsetReads } from "./variables.ts";
import type { Facts, Order, Read, Request } from "./wire.ts";

/** This is the real one. A module that starts a thread is watched through the global. */
const { Worker } = globalThis;

export interface Job extends Omit<Order, "requests"> {
  request: Request;
  graph: Graph;
  /** No other module has run in this process. */
  first: boolean;
}

export interface Conditions {
  standIns: Record<string, string>;
  /** The run sees a shifted clock and a different machine. */
  shifted: boolean;
}

export interface Run {
  /** Absent after a failure, and without a default export. */
  facts?: Facts;
  failure?: Failure;
  /** The run's failure, or the failures of the plugins' setups combined. */
  trouble: Failure | null;
  /** Variables that were read and not set, in order. */
  unset: string[];
  /** What validators asked of the stand-ins. */
  demands: [name: string, demand: Demand][];
  readClock: boolean;
  /** What it read of the machine. */
  machine: string[];
}

export interface ThreadInput {
  job: Omit<Job, "graph">;
  conditions: Conditions;
}

export interface ThreadOutput {
  run: Run;
  files: string[];
  reads: Read[];
}

export async function run(job: Job, conditions: Conditions): Promise<Run> {
  // A package loads once in a thread, and keeps what it read then.
  const reachesPackage = () => Object.keys(conditions.standIns).some(isReadByPackage);
  if (!reachesPackage()) {
    const result = await runHere(job, conditions);
    if (!reachesPackage()) return result;
  }
  markDirty();
  return runInThread(job, conditions);
}

export async function runHere(job: Job, conditions: Conditions): Promise<Run> {
  const result: Run = { trouble: null, unset: [], demands: [], readClock: false, machine: [] };
  const setupFailures: Failure[] = [];
  setStandIns(conditions.standIns);
  setClock(conditions.shifted);
  setMachine(conditions.shifted);
  try {
    const exported = await untilExit(() => defaultExport(job));
    const { task, markdown } = job.request;
    if (task === "config") result.facts = await configFacts(exported, job.timeoutMs, setupFailures);
    else if (task === "hooks") result.facts = await hookFacts(exported, markdown ?? "");
    else if (exported != null) result.facts = moduleFacts(task, exported, job.graph.entry);
    result.trouble = combined(setupFailures);
  } catch (error) {
    result.failure = describe(error);
    result.trouble = result.failure;
    for (const issue of thrownIssues(error)) noteIssue(issue);
    job.graph.addFailure(error);
  }
  result.unset = unsetReads();
  result.readClock = wasClockRead();
  result.demands = demandsMade();
  result.machine = machineReads();
  setClock(false);
  setMachine(false);
  const loadedPackage = job.graph.unload();
  restore(
    (name) => loadedPackage && !job.graph.mentions(name),
    loadedPackage || job.graph.may("patchBuiltIns"),
  );
  return result;
}

async function defaultExport({ graph, first }: Job): Promise<unknown> {
  // `require` takes half the time of `import`. A module that fails under it is retried alone, with
  // `import`.
  if (!first && !graph.may("await") && graph.hasPackagesLoaded()) {
    const exports: unknown = require(graph.entry);
    if (isRecord(exports) && Reflect.get(exports, Symbol.toStringTag) === "Module") {
      return exports.default;
    }
  }
  return (await import(graph.entry)).default;
}

function combined(failures: Failure[]): Failure | null {
  const [first] = failures;
  return first ? { ...first, text: failures.map(({ text }) => text).join("\n") } : null;
}

async function runInThread({ graph, ...job }: Job, conditions: Conditions): Promise<Run> {
  const thread = new Worker(`${import.meta.dir}/thread.ts`, { env: {} });
  thread.postMessage({ job, conditions } satisfies ThreadInput);
  const { run, files, reads } = await new Promise<ThreadOutput>((resolve, reject) => {
    thread.onmessage = ({ data }) => resolve(data);
    thread.onerror = ({ message }) => reject(new Error(message));
  });
  for (const file of files) graph.addLate(file);
  addReads(reads);
  return run;
}
