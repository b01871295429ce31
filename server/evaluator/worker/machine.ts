// Shows which facts depend on the machine: a second run sees another one.

const os = process.getBuiltinModule("node:os");

const CALLS = [
  ...["homedir", "tmpdir", "hostname", "userInfo", "networkInterfaces", "release", "version"],
  ...["cpus", "availableParallelism", "totalmem", "freemem", "uptime", "loadavg"],
];
/** A module may signal the id that it reads, so no process may have this one. */
const NO_PROCESS = 2 ** 31 - 1;

let shifted = false;
let read: unknown[] = [];

export function watchMachine(): void {
  for (const name of CALLS) {
    const real = Reflect.get(os, name);
    const value = (...values: unknown[]) => seen(real(...values));
    Reflect.defineProperty(os, name, { value, writable: true });
  }
  for (const name of ["pid", "ppid"] as const) {
    const real = process[name];
    Reflect.defineProperty(process, name, {
      get: () => seen(real, NO_PROCESS),
      configurable: true,
    });
  }
}

export function setMachine(other: boolean): void {
  shifted = other;
  read = [];
}

/** What was read of the machine since it was set, as texts. */
export function machineReads(): string[] {
  const texts = (value: unknown): string[] =>
    typeof value === "object" && value ? Object.values(value).flatMap(texts) : [String(value)];
  return [...new Set(read.flatMap(texts))];
}

function seen(value: unknown, other?: unknown): unknown {
  read.push(value);
  return shifted ? (other ?? changed(value)) : value;
}

/**
 * Returns a different value for the second run. A folder becomes our temporary one, since a module
 * may write there, and a name changes at both ends.
 */
function changed(value: unknown): unknown {
  if (typeof value === "number") return value * 2 + 1;
  if (typeof value === "string") return /[\\/]/.test(value) ? import.meta.dir : `x${value}x`;
  if (Array.isArray(value)) return [...value, ...value].map(changed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, changed(inner)]));
}
