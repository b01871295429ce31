// Other plugins' `onAgentsMdGenerate` hooks run in the binary, so Patties must not run them too.

import { manifestHook, ORIGINAL, type Plugin } from "../config.js";

export function withoutManifestHook(plugin: Plugin): Plugin {
  if (!manifestHook(plugin)) return plugin;
  const { onAgentsMdGenerate: _, ...hooks } = members(plugin.hooks as object);
  const copy = { ...members(plugin), name: plugin.name, hooks, [ORIGINAL]: plugin };
  return copy;
}

/** A spread that keeps inherited members. Methods stay bound, since they may use private fields. */
function members(object: object): Record<PropertyKey, unknown> {
  const all: Record<PropertyKey, unknown> = { ...object };
  let parent = Object.getPrototypeOf(object);
  for (; parent && parent !== Object.prototype; parent = Object.getPrototypeOf(parent)) {
    for (const key of Reflect.ownKeys(parent)) {
      if (key === "constructor" || Object.hasOwn(all, key)) continue;
      const value = Reflect.get(object, key);
      all[key] = typeof value === "function" ? value.bind(object) : value;
    }
  }
  return all;
}
