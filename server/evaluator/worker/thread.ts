// One run with every package loaded afresh.

import { Graph } from "./graph.ts";
import { isolate } from "./isolation.ts";
import { takeReads, watchReads } from "./reads.ts";
import { runHere, type ThreadInput, type ThreadOutput } from "./run.ts";
import { giveVariables } from "./variables.ts";

declare const self: Worker;

self.onmessage = async ({ data: { job, conditions } }: MessageEvent<ThreadInput>) => {
  const graph = new Graph(job.request.file);
  watchReads();
  isolate();
  giveVariables(job.variables);
  const run = await runHere({ ...job, graph, first: true }, conditions);
  const files = graph.takeNew().map(({ path }) => path);
  self.postMessage({ run, files, reads: takeReads([]) } satisfies ThreadOutput);
  self.onmessage = null;
};
