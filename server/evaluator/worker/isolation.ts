// Keeps what one run does to the process from the next. This is for accidents: it is no sandbox.

import { watchClock } from "./clock.ts";
import { Refusal } from "./failure.ts";
import { watchMachine } from "./machine.ts";
import { root } from "./paths.ts";
import { restoreVariables, watchVariables } from "./variables.ts";

/** Whether the change to a name was a package's. It must stay, as the package will not run again. */
type Keep = (name: string) => boolean;

/** Reading a global may load it, so only these are checked for a new value. */
const GLOBALS = [
  "Array",
  "Date",
  "Error",
  "Intl",
  "JSON",
  "Map",
  "Math",
  "Object",
  "Promise",
].concat(["Set", "String", "URL", "console", "fetch", "process", "setInterval", "setTimeout"]);

const { clearTimeout } = globalThis;
const timers: Timer[] = [];
let globals: Snapshot[] = [];
let builtIns: Snapshot[] = [];
let onExit: ((error: Error) => void) | undefined;
let dirty = false;

export function isolate(): void {
  Error.stackTraceLimit = 50;
  // When these arrive is a matter of chance, so they cannot count against any module.
  process.on("unhandledRejection", () => {});
  process.on("uncaughtException", () => {});
  process.exit = (code) => {
    const error = new Refusal(`it called process.exit(${code ?? ""})`);
    onExit?.(error);
    throw error;
  };
  for (const name of ["setTimeout", "setInterval"] as const) {
    const apply = (start: (...values: unknown[]) => Timer, _: unknown, values: unknown[]) => {
      const timer = start(...values);
      timers.push(timer);
      return timer;
    };
    Reflect.set(globalThis, name, new Proxy(globalThis[name] as never, { apply }));
  }
  watchVariables();
  watchClock();
  watchMachine();
  const prototypes = [Object, Array, String, Number, BigInt, Date].map((type) => type.prototype);
  builtIns = [...prototypes, Object, Error, Date, JSON, Math].map((shared) => new Snapshot(shared));
  globals = [new Snapshot(globalThis, GLOBALS)];
}

/** Undoes a run's changes. Checking the built-ins is slow, so the caller may skip it. */
export function restore(keep: Keep, checkBuiltIns: boolean): void {
  const snapshots = checkBuiltIns ? [...builtIns, ...globals] : globals;
  for (const timer of timers.splice(0)) clearTimeout(timer);
  try {
    for (const snapshot of snapshots) if (!snapshot.restore(keep)) dirty = true;
    if (restoreVariables().some(keep)) dirty = true;
    if (process.cwd() !== root) process.chdir(root);
    // Some versions of Zod refuse an id that they have seen.
    Reflect.get(globalThis, "__zod_globalRegistry")?._idmap?.clear();
  } catch {
    dirty = true;
  }
}

/** Fails at a call of `process.exit`, even one that is caught or made by a timer. */
export function untilExit<T>(work: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    let exit: Error | undefined;
    onExit = (error) => {
      exit ??= error;
      // The rejection is deferred, because a module that is unloaded while Bun loads it can never
      // be loaded again.
      setImmediate(reject, exit);
    };
    Promise.resolve(work()).then(
      (value) => (exit ? reject(exit) : resolve(value)),
      (error) => reject(exit ?? error),
    );
  });
}

/** Whether something could not be undone, so that no other module may run here. */
export function isDirty(): boolean {
  return dirty;
}

export function markDirty(): void {
  dirty = true;
}

class Snapshot {
  readonly #target: object;
  readonly #keys: Set<string | symbol>;
  readonly #values: [key: string | symbol, descriptor: PropertyDescriptor][] = [];

  constructor(target: object, watched: (string | symbol)[] = Reflect.ownKeys(target)) {
    this.#target = target;
    this.#keys = new Set(Reflect.ownKeys(target));
    for (const key of watched) {
      const descriptor = Reflect.getOwnPropertyDescriptor(target, key);
      if (descriptor && "value" in descriptor) this.#values.push([key, descriptor]);
    }
  }

  /** Returns whether everything could be restored. */
  restore(keep: Keep): boolean {
    const target = this.#target;
    let restored = Reflect.isExtensible(target);
    const keys = Reflect.ownKeys(target);
    for (const key of keys.length === this.#keys.size ? [] : keys) {
      if (this.#keys.has(key)) continue;
      if (nameOf(key).startsWith("__zod") || keep(nameOf(key))) this.#keys.add(key);
      else restored = Reflect.deleteProperty(target, key) && restored;
    }
    for (const [key, descriptor] of this.#values) {
      const value: unknown = Reflect.get(target, key);
      if (value === descriptor.value) continue;
      if (keep(nameOf(key))) descriptor.value = value;
      else restored = Reflect.defineProperty(target, key, descriptor) && restored;
    }
    return restored;
  }
}

function nameOf(key: string | symbol): string {
  return typeof key === "string" ? key : (key.description ?? "");
}
