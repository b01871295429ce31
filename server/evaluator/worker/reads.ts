// Notes what a module reads besides its imports, so that its result lasts only while that does.

import { frames } from "./failure.ts";
import { isPackageFile, isProjectFile, isWorkerFile } from "./paths.ts";
import { isEnvFile } from "./variables.ts";
import type { Read } from "./wire.ts";

const fs = process.getBuiltinModule("node:fs");
const { join, resolve } = process.getBuiltinModule("node:path");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const { readdirSync, readFileSync, statSync } = fs;

/** A search of more folders, or a read of a larger file, is not followed. */
const FOLDER_LIMIT = 500;
const BYTE_LIMIT = 4 << 20;

/** Each has a twin that ends in `Sync`, and one in `fs.promises`. */
const FILE_CALLS = ["readFile", "open", "createReadStream", "openAsBlob", "stat", "lstat"];
const ENTRY_CALLS = ["exists", "access", "realpath", "readlink"];
const FOLDER_CALLS = ["readdir", "opendir"];

/** What these give depends on more than files. */
const BUN_CALLS = [
  ...["spawn", "spawnSync", "$", "which", "connect", "udpSocket", "mmap", "FileSystemRouter"],
  ...["SQL", "RedisClient", "S3Client"],
];
const GLOBAL_CALLS = ["fetch", "WebSocket", "Worker"];
/** These modules are not patched, since some are native and the others are slow to load. */
const OUTSIDE_MODULES =
  /["'](?:bun:(?:sqlite|ffi)|(?:node:)?(?:child_process|dgram|dns|dns\/promises|https?|http2|net|tls)|node:sqlite)["']|\bBun\.(?:sql|redis|s3|dns|secrets|fetch)\b|\b(?:sql|redis|s3|dns|secrets|fetch)\b[^;\n]*from\s*["']bun["']/;

let reads = new Map<string, Read>();
/** A package loads once and may keep what it read, so that counts for each later module too. */
const ofPackages = new Map<string, Read>();

/** Call it before a package loads, since an `import` of `node:fs` keeps the functions that it finds. */
export function watchReads(): void {
  const inFs = (names: string[], note: Note) => {
    for (const name of names) {
      for (const target of [fs, fs.promises]) spy(target, name, note);
      spy(fs, `${name}Sync`, note);
    }
  };
  inFs(FILE_CALLS, ([path]) => file(path));
  inFs(ENTRY_CALLS, ([path]) => entry(path));
  inFs(FOLDER_CALLS, ([path, options]) => folders(path, Boolean(Object(options).recursive)));
  inFs(["glob"], ([pattern, options]) => search(pattern, Object(options).cwd));
  spy(Bun, "file", ([path]) => file(path));

  const patterns = new WeakMap<object, unknown>();
  const construct = (Glob: typeof Bun.Glob, values: unknown[], target: typeof Bun.Glob) => {
    const glob = Reflect.construct(Glob, values, target === Bun.Glob ? Glob : target);
    patterns.set(glob, values[0]);
    return glob;
  };
  for (const name of ["scan", "scanSync"]) {
    spy(Bun.Glob.prototype, name, ([options], glob) =>
      search(
        patterns.get(Object(glob)),
        typeof options === "string" ? options : Object(options).cwd,
      ),
    );
  }
  Reflect.set(Bun, "Glob", new Proxy(Bun.Glob, { construct: construct as never }));

  for (const name of BUN_CALLS) spy(Bun, name, () => ["untracked"]);
  for (const name of GLOBAL_CALLS) spy(globalThis, name, () => ["untracked"]);
}

/**
 * What was read since the last call. A path that has changed meanwhile comes twice. `sources` are
 * the texts of the module and its imports.
 */
export function takeReads(sources: string[]): Read[] {
  if (sources.some((text) => OUTSIDE_MODULES.test(text))) addReads(["untracked"]);
  addReads([...ofPackages.values()]);
  for (const read of [...reads.values()]) addReads(attempt(() => again(read)));
  const all = [...reads.values()];
  reads = new Map();
  return all;
}

export function addReads(found: Read[], into = reads): void {
  for (const read of found) into.set(JSON.stringify(read), read);
}

function again(read: Read): Read[] {
  if (read === "untracked") return [];
  if ("file" in read) return file(read.file.path);
  return "folder" in read ? folders(read.folder.path, false) : entry(read.entry.path);
}

/** The module's own call reports a bad argument, or a closed folder. */
function attempt(look: () => Read[]): Read[] {
  try {
    return look();
  } catch {
    return ["untracked"];
  }
}

type Note = (values: unknown[], self: unknown) => Read[];

function spy(target: object, name: string, note: Note): void {
  const real: unknown = Reflect.get(target, name);
  if (typeof real !== "function") return;
  const record = (values: unknown[], self?: unknown) => {
    const found = attempt(() => note(values, self));
    addReads(found, isCalledByPackage() ? ofPackages : reads);
  };
  const handler: ProxyHandler<typeof real> = {
    apply(call, self, values) {
      record(values, self);
      return Reflect.apply(call, self, values);
    },
    construct(type, values, derived) {
      record(values);
      return Reflect.construct(type, values, derived === spied ? type : derived);
    },
  };
  const spied = new Proxy(real, handler);
  Reflect.set(target, name, spied);
}

function isCalledByPackage(): boolean {
  const caller = frames(new Error().stack).find(({ file }) => !isWorkerFile(file));
  return caller !== undefined && isPackageFile(caller.file);
}

/** Nothing for a descriptor, whose opening was seen, or for a package, which its lock file covers. */
function located(given: unknown): string | undefined {
  if (typeof given === "number") return undefined;
  const isUrl = given instanceof URL || String(given).startsWith("file:");
  const path = resolve(isUrl ? fileURLToPath(given as URL) : String(given));
  return isProjectFile(join(path, "_")) ? path : undefined;
}

function file(given: unknown): Read[] {
  const path = located(given);
  if (!path) return [];
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) return entry(path);
  if (!found.isFile() || found.size > BYTE_LIMIT || isEnvFile(path)) return ["untracked"];
  return [{ file: { path, hash: Bun.hash.xxHash3(readFileSync(path)).toString() } }];
}

function entry(given: unknown): Read[] {
  const path = located(given);
  return path ? [{ entry: { path, exists: !!statSync(path, { throwIfNoEntry: false }) } }] : [];
}

function folders(given: unknown, isDeep: boolean): Read[] {
  const top = located(given);
  if (!top || !statSync(top, { throwIfNoEntry: false })?.isDirectory()) return entry(given);
  const [queue, found] = [[top], [] as Read[]];
  for (const path of queue) {
    if (found.length === FOLDER_LIMIT) return ["untracked"];
    const entries = readdirSync(path, { withFileTypes: true });
    found.push({ folder: { path, names: entries.map(({ name }) => name).sort() } });
    for (const inner of isDeep ? entries : []) {
      const isKept = !["node_modules", ".git"].includes(inner.name);
      if (isKept && inner.isDirectory()) queue.push(join(path, inner.name));
    }
  }
  return found;
}

/** A glob's search stays below the folders that its pattern names before any wildcard. */
function search(pattern: unknown, from: unknown = "."): Read[] {
  if (typeof pattern !== "string" || pattern.startsWith("!")) return ["untracked"];
  const start = located(from);
  if (!start) return [];
  const parts = pattern.split("/");
  const wild = parts.findIndex((part) => /[*?[{(\\]/.test(part));
  const rest = parts.splice(wild < 0 ? -1 : wild).join("/");
  if (rest.includes("..")) return ["untracked"];
  return folders(resolve(start, parts.join("/")), /\*\*|\//.test(rest));
}
