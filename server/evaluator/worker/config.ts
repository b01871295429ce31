// The config, and what its plugins do.

import { isRecord } from "./facts.ts";
import { describe, type Failure, frames, Refusal } from "./failure.ts";
import { untilExit } from "./isolation.ts";
import { isWorkerFile, root } from "./paths.ts";
import type { Facts, Site } from "./wire.ts";

const { relative, resolve, sep } = process.getBuiltinModule("node:path");

interface Plugin {
  name: string;
  setup?(server: object, context: object): unknown;
  hooks?: { onAgentsMdGenerate?: unknown };
}

/** A plugin whose setup fails is added to `failures`, and does not fail the config. */
export async function configFacts(
  exported: unknown,
  timeoutMs: number,
  failures: Failure[],
): Promise<Facts> {
  const config = checked(exported ?? {}, "the default export", OBJECT) ?? {};
  const env = checked(config.env, "`env`", OBJECT);
  const path = checked(
    checked(config.agentsMd, "`agentsMd`", OBJECT)?.path,
    "`agentsMd.path`",
    PATHS,
  );
  const facts: Facts = {
    appDir: fromRoot(checked(config.appDir, "`appDir`", TEXT)),
    outDir: fromRoot(checked(config.outDir, "`outDir`", TEXT)),
    required: checked(env?.required, "`env.required`", TEXTS)?.slice(),
    public: checked(env?.public, "`env.public`", TEXTS)?.slice(),
    secrets: checked(config.secrets, "`secrets`", TEXTS)?.slice(),
    agentsMdPath: path === undefined ? undefined : [path].flat(),
  };
  const plugins = checked(config.plugins, "`plugins`", PLUGINS);
  if (plugins) {
    const recorded: Facts[] = [];
    // Each plugin gets a share of the time, so that one that waits for a database does not fail the
    // others.
    const patienceMs = timeoutMs / (plugins.filter(({ setup }) => setup).length + 1);
    for (const plugin of plugins) recorded.push(await record(plugin, config, patienceMs, failures));
    facts.plugins = recorded;
  }
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
}

export async function hookFacts(exported: unknown, markdown: string): Promise<Facts> {
  const config = checked(exported ?? {}, "the default export", OBJECT);
  let document: Facts = { markdown };
  for (const plugin of checked(config?.plugins, "`plugins`", PLUGINS) ?? []) {
    const hook = plugin.hooks?.onAgentsMdGenerate;
    if (typeof hook !== "function") continue;
    const subject = `onAgentsMdGenerate of the plugin "${plugin.name}"`;
    const result: unknown = await untilExit(() => hook(document)).catch((cause) => {
      throw new Refusal(`${subject} failed`, { cause });
    });
    if (!isRecord(result) || typeof result.markdown !== "string") {
      throw new Refusal(`${subject} must return { markdown: string }`);
    }
    document = result;
  }
  return { markdown: document.markdown };
}

async function record(
  plugin: Plugin,
  config: object,
  patienceMs: number,
  failures: Failure[],
): Promise<Facts> {
  const routes: Facts[] = [];
  const middleware: Facts[] = [];
  const server = {
    route(url: unknown, handlers: object) {
      const methods = Object.entries(handlers).flatMap(([method, run]) => (run ? [method] : []));
      routes.push({ url: typeof url === "string" ? url : null, methods, site: callSite() });
    },
    use(handler?: { name?: unknown }) {
      const name = typeof handler?.name === "string" && handler.name ? handler.name : null;
      middleware.push({ name, site: callSite() });
    },
  };
  let error: string | null = null;
  try {
    const setup = untilExit(() => plugin.setup?.(server, { config, root, logger: console }));
    const late = new Promise<string>((resolve) => {
      setTimeout(resolve, patienceMs, "its setup did not finish in time");
    });
    error = await Promise.race([setup.then(() => null), late]);
  } catch (thrown) {
    const failure = describe(thrown);
    failures.push(failure);
    error = failure.cause;
  }
  const hasHook = typeof plugin.hooks?.onAgentsMdGenerate === "function";
  // The lists are copied, since a setup that timed out may still add to them.
  return { name: plugin.name, hasHook, routes: [...routes], middleware: [...middleware], error };
}

function callSite(): Site | null {
  return frames(new Error().stack).find(({ file }) => !isWorkerFile(file)) ?? null;
}

function fromRoot(folder: string | undefined): string | undefined {
  if (folder === undefined) return undefined;
  return relative(root, resolve(root, folder)).replaceAll(sep, "/") || ".";
}

interface Kind<T> {
  name: string;
  accepts(value: unknown): value is T;
}

function checked<T>(value: unknown, subject: string, kind: Kind<T>): T | undefined {
  if (value === undefined || kind.accepts(value)) return value;
  throw new Refusal(`${subject} must be ${kind.name}`);
}

const OBJECT: Kind<Facts> = { name: "an object", accepts: isRecord };
const TEXT: Kind<string> = { name: "a string", accepts: (value) => typeof value === "string" };
const TEXTS: Kind<string[]> = {
  name: "a list of strings",
  accepts: (value): value is string[] => Array.isArray(value) && [...value].every(TEXT.accepts),
};
const PATHS: Kind<string | string[]> = {
  name: "a string, or a list of at least one string",
  accepts: (value): value is string | string[] =>
    TEXT.accepts(value) || (TEXTS.accepts(value) && value.length > 0),
};
const PLUGINS: Kind<Plugin[]> = {
  name: "a list of objects, each with a `name`",
  accepts: (value): value is Plugin[] =>
    Array.isArray(value) && [...value].every((item) => isRecord(item) && TEXT.accepts(item.name)),
};
