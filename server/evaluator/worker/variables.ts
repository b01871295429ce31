// The environment that modules see, and which of its names they ask for.

import { frames } from "./failure.ts";
import { type Issue, watchIssues } from "./issues.ts";
import { isProjectFile } from "./paths.ts";
import { noteSecrets } from "./secrets.ts";
import { type Demand, demandOf } from "./shapes.ts";

const fs = process.getBuiltinModule("node:fs");

const real = process.env;
const unset = new Set<string>();
const readByPackages = new Set<string>();
let standIns: Record<string, string> = {};
let lastStandIn: string | undefined;
let demands: [name: string, demand: Demand][] = [];
let baseline: Record<string, string | undefined> = {};

const watched = new Proxy(real, {
  get(target, name) {
    if (typeof name === "string" && Object.hasOwn(standIns, name)) {
      lastStandIn = name;
      noteReader(name);
    }
    return Reflect.get(target, name);
  },
  set: (target, name, value) => Reflect.set(target, name, value),
});

export function watchVariables(): void {
  process.env = watched;
  // `Bun.env` cannot be replaced, but a name that it lacks is looked up in its prototype.
  const missing: object = new Proxy(Object.getPrototypeOf(real) ?? {}, {
    get: (target, name) => noteUnset(name) ?? Reflect.get(target, name),
    has: (target, name) => noteUnset(name) ?? Reflect.has(target, name),
    // Newer versions of Bun recurse without end when a write passes through a proxy.
    set(target, name, value, receiver) {
      Object.setPrototypeOf(real, target);
      const done = Reflect.set(receiver, name, value);
      Object.setPrototypeOf(real, missing);
      return done;
    },
  });
  Object.setPrototypeOf(real, missing);
  hideEnvFiles();
  watchIssues(noteIssue);
}

export function giveVariables(variables: Record<string, string>): void {
  Object.assign(real, variables, { AGENTSMAP_WORKER: "1" });
  baseline = { ...real };
  noteSecrets(variables);
}

/** Begins a run. */
export function setStandIns(values: Record<string, string>): void {
  standIns = values;
  Object.assign(real, values);
  unset.clear();
  lastStandIn = undefined;
  demands = [];
}

/** Ends a run, and says which variables it changed. */
export function restoreVariables(): string[] {
  const changed = Object.keys({ ...baseline, ...real }).filter((name) => {
    return !Object.hasOwn(real, name) || real[name] !== baseline[name];
  });
  for (const name of changed) {
    if (Object.hasOwn(baseline, name)) real[name] = baseline[name];
    else delete real[name];
  }
  process.env = watched;
  return changed.filter((name) => !Object.hasOwn(standIns, name));
}

export function unsetReads(): string[] {
  return [...unset];
}

/**
 * Assigns a Zod issue to the stand-in that it names, else to the one that it holds, else to the one
 * read last.
 */
export function noteIssue(issue: Issue): void {
  if ("input" in issue && issue.input === undefined) return;
  const names = Object.keys(standIns);
  const key = String(issue.path?.at(-1) ?? "");
  const name =
    names.find((name) => name === key) ??
    names.find((name) => standIns[name] === issue.input) ??
    (key === "" && typeof issue.input !== "string" ? lastStandIn : undefined);
  if (name) demands.push([name, demandOf(issue)]);
}

export function demandsMade(): [name: string, demand: Demand][] {
  return demands;
}

export function hasPackageReadAny(): boolean {
  return readByPackages.size > 0;
}

export function isSet(name: string): boolean {
  return Boolean(baseline[name]);
}

/** Whether a package read the variable while loading, rather than in a call from the project. */
export function isReadByPackage(name: string): boolean {
  return readByPackages.has(name);
}

function noteUnset(name: string | symbol): undefined {
  // Other names are probes such as `then` and `toJSON`.
  if (typeof name !== "string" || !/^[A-Z]\w*$|^[a-z]+_\w+$/.test(name) || unset.has(name)) return;
  unset.add(name);
  noteReader(name);
}

function noteReader(name: string): void {
  if (!frames(new Error().stack).some(({ file }) => isProjectFile(file))) readByPackages.add(name);
}

export function isEnvFile(path: string): boolean {
  return /(^|[\\/])\.env(?!\.example$)(\.(?![cm]?[jt]s$)[\w.]+)?$/.test(path);
}

/** Bun is told not to load `.env`, but a module may ask dotenv to. */
function hideEnvFiles(): void {
  fs.readFileSync = new Proxy(fs.readFileSync, {
    apply(read, _, [path, options]) {
      if (!isEnvFile(String(path))) return read(path, options);
      return typeof options === "string" || options?.encoding ? "" : Buffer.alloc(0);
    },
  });
  process.loadEnvFile = () => {};
}
