// `agentsmap/patties`. Patties evaluates a config in several processes, so wrapping one starts
// nothing: only the hooks do.

import { type Config, ORIGINAL, unwrapped } from "../config.js";
import { messageOf } from "../failure.js";
import { withoutManifestHook } from "./plugins.js";

/** Patties' writer cannot be switched off. Here its file is neither committed nor deployed. */
const DIVERTED = "node_modules/.cache/agentsmap/see-AGENTS.md";

/** Keeps AGENTS.md true under `patties dev`, and writes it once under `patties build`. */
export function withAgentsmap<T extends object>(config: T): T {
  // The binary's workers need the user's own targets and hooks.
  if (globalThis.process?.env.AGENTSMAP_WORKER === "1") return config;
  const { plugins = [], agentsMd } = config as Config & { agentsMd?: object };
  // Patties says what is wrong with it.
  if (!Array.isArray(plugins)) return config;
  return {
    ...config,
    agentsMd: { ...agentsMd, path: DIVERTED },
    plugins: [...unwrapped(plugins).map(withoutManifestHook), plugin],
  };
}

const plugin = {
  name: "agentsmap",
  compat: "*",
  hooks: { onDevStart: () => attempt("watch"), onBuildEnd: () => attempt("generate") },
  [ORIGINAL]: null,
};

/** Patties exits if a hook throws. */
async function attempt(task: "watch" | "generate"): Promise<void> {
  const warn = (error: unknown) => {
    console.warn(`agentsmap: ${messageOf(error)}`);
  };
  try {
    // Bundlers cannot follow this, so an app that imports its own config gets no Node modules.
    const url = new URL("tasks.js", import.meta.url).href;
    const tasks: typeof import("./tasks.js") = await import(url);
    await tasks[task](warn);
  } catch (error) {
    warn(error);
  }
}
