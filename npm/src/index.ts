// The typed API. Neither function writes to the project.

import { type Body, type Config, manifestHook, type Plugin, unwrapped } from "./config.js";
import { messageOf } from "./failure.js";
import type { App, Inventory } from "./inventory.generated.js";
import { query } from "./query.js";

export type { Config, Plugin } from "./config.js";
export type {
  Agent,
  EnvVar,
  Island,
  Job,
  Method,
  Middleware,
  Prop,
  Route,
  RouteKind,
  Tool,
} from "./inventory.generated.js";

/** The facts behind the manifest. `null` means "could not be determined". */
export type AgentsMdDocument = Omit<App, "root" | "framework" | "partial"> & {
  /** What could not be followed, if there is any. */
  partial?: App["partial"];
};

/**
 * The manifest's Markdown, without its markers.
 *
 * @param appDir The app folder, or the project's root.
 * @param config Each part that it has replaces that part of the project's own config.
 */
export async function generateAgentsMd(appDir: string, config: Config = {}): Promise<string> {
  const { markdown } = await query<Body>(["generate", "--stdout"], appDir, config);
  return applyHooks(unwrapped(config.plugins ?? []), { markdown });
}

/** The facts that {@link generateAgentsMd} renders, from the same arguments. */
export async function collectAgentsMd(
  appDir: string,
  config: Config = {},
): Promise<AgentsMdDocument> {
  const { apps } = await query<Inventory>(["inventory"], appDir, config);
  const [app, ...others] = apps;
  if (!app || others.length > 0) {
    throw new Error(`agentsmap: ${appDir} holds ${apps.length} apps. Name the folder of one`);
  }
  const { root: _root, framework: _framework, partial, ...document } = app;
  return partial.length > 0 ? { ...document, partial } : document;
}

async function applyHooks(plugins: Plugin[], first: Body): Promise<string> {
  let body = first;
  for (const plugin of plugins) {
    const hook = manifestHook(plugin);
    if (!hook) continue;
    const subject = `agentsmap: onAgentsMdGenerate of the plugin "${plugin.name}"`;
    try {
      body = await hook(body);
    } catch (cause) {
      throw new Error(`${subject} failed: ${messageOf(cause)}`, { cause });
    }
    if (typeof body?.markdown !== "string") {
      throw new Error(`${subject} must return { markdown: string }`);
    }
  }
  return body.markdown;
}
