// The project files that a module loads. They are found before it runs, since it may never finish.

import { blamedFiles } from "./failure.ts";
import { isPackageFile, isProjectFile, root } from "./paths.ts";
import type { LoadedFile } from "./wire.ts";

const { readFileSync, statSync } = process.getBuiltinModule("node:fs");
const { dirname, extname, isAbsolute } = process.getBuiltinModule("node:path");
const { now } = Date;

interface Source extends LoadedFile {
  text: string;
  habits: Habit[];
}

const LOADERS: Record<string, Bun.JavaScriptLoader> = {
  ".ts": "ts",
  ".mts": "ts",
  ".cts": "ts",
  ".tsx": "tsx",
  ".js": "jsx",
  ".jsx": "jsx",
  ".mjs": "js",
  ".cjs": "js",
};

/** What a file's text shows that it might do. A false alarm costs only time. */
const HABITS = {
  await: /\bawait\b/,
  beRandom: /[rR]andom|["']uuid|nanoid|cuid2|["']ulid|performance\.|hrtime/,
  copyVariables: /\.\.\.\s*[\w.]+\.env\b|[(,]\s*(?:process|Bun|import\.meta)\.env\s*[,)]/,
  loadLate: /\bimport\s*[(.]|[rR]equire/,
  patchBuiltIns: /[pP]rototype|__proto__|\b(?:Object|Error|Date|JSON|Math)\b(?!(?:\.\w+)?\()/,
};
type Habit = keyof typeof HABITS;

/** These packages load no further file when they are called. The app's framework adds its own. */
export const passiveImports: Set<string> = new Set(["zod", "zod/v4", "zod/mini"]);

const sources = new Map<string, Source>();
const resolutions = new Map<string, string | null>();
const transpilers = new Map<string, Bun.Transpiler>();
/** What stays loaded from one module to the next: packages, and this worker. */
const lasting = new Set<string>();

export class Graph {
  /** The module's real path, which is how Bun knows it. */
  readonly entry: string;
  readonly #files = new Map<string, Source>();
  readonly #started = now();
  #unreported: LoadedFile[] = [];

  constructor(file: string) {
    this.entry = resolve(file, root) ?? file;
    this.#add(this.entry);
    if (file !== this.entry) {
      this.#unreported.push({ path: file, hash: scan(this.entry).hash, imports: [] });
    }
  }

  takeNew(): LoadedFile[] {
    const files = this.#unreported.map(({ path, hash, imports }) => ({ path, hash, imports }));
    this.#unreported = [];
    return files;
  }

  /**
   * Makes Bun forget the project's files, so that one module's change to a shared value does not
   * reach the next. Says whether a package was loaded for the first time.
   */
  unload(): boolean {
    let loadedPackage = false;
    for (const path of this.#holdsNoSurprise() ? [] : Object.keys(require.cache)) {
      if (lasting.has(path)) continue;
      if (this.#files.has(path) || isProjectFile(path)) {
        this.addLate(path.replace(/\?[^\\/]*$/, ""));
        delete require.cache[path];
      } else {
        lasting.add(path);
        loadedPackage ||= isPackageFile(path);
      }
    }
    // The cache does not list a file that failed, but holds its error.
    for (const path of this.#files.keys()) delete require.cache[path];
    return loadedPackage;
  }

  /** Adds a file that only running showed, as one imported by a computed name. */
  addLate(path: string): void {
    if (this.#files.has(path)) return;
    const from = this.#unreported.length;
    this.#add(path);
    // These files were hashed after they ran, so only their modification times show that they are
    // unchanged.
    for (const [offset, file] of this.#unreported.slice(from).entries()) {
      const modified = statSync(file.path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (modified > this.#started + 1 && modified <= now() + 1) {
        this.#unreported[from + offset] = { ...file, hash: null };
      }
    }
  }

  addFailure(error: unknown): void {
    for (const path of blamedFiles(error)) this.addLate(path);
    if (!(error instanceof ResolveMessage)) return;
    const source = this.#files.get(error.referrer);
    if (!source || source.imports.some(([specifier]) => specifier === error.specifier)) return;
    this.#unreported.push({ ...source, imports: [...source.imports, [error.specifier, null]] });
  }

  texts(): string[] {
    return Array.from(this.#files.values(), ({ text }) => text);
  }

  mentions(name: string): boolean {
    return this.#files.values().some(({ text }) => text.includes(name));
  }

  may(habit: Habit): boolean {
    for (const { habits } of this.#files.values()) if (habits.includes(habit)) return true;
    return false;
  }

  hasPackagesLoaded(): boolean {
    for (const { imports } of this.#files.values()) {
      for (const [, target] of imports) {
        if (target && !this.#files.has(target) && !lasting.has(target)) return false;
      }
    }
    return true;
  }

  /**
   * Whether the module can have loaded only known files. This avoids listing the module cache,
   * which is slow.
   */
  #holdsNoSurprise(): boolean {
    if (this.may("loadLate") || !this.hasPackagesLoaded()) return false;
    for (const { imports } of this.#files.values()) {
      for (const [specifier, target] of imports) {
        if (!target || !(this.#files.has(target) || passiveImports.has(specifier))) return false;
      }
    }
    return true;
  }

  #add(start: string): void {
    const queue = [start];
    for (const path of queue) {
      if (this.#files.has(path)) continue;
      const source = scan(path);
      this.#files.set(path, source);
      this.#unreported.push(source);
      for (const [, target] of source.imports) {
        if (target && isProjectFile(target)) queue.push(target);
      }
    }
  }
}

/** Loads an installed package ahead of its use. If that fails, the module that needs it will say so. */
export async function preload(specifier: string) {
  const path = resolve(specifier, root);
  return path && isPackageFile(path) ? await import(path).catch(() => ({})) : {};
}

function scan(path: string): Source {
  const known = sources.get(path);
  if (known) return known;
  const source: Source = { path, hash: null, imports: [], text: "", habits: [] };
  sources.set(path, source);
  try {
    const bytes = readFileSync(path);
    source.hash = Bun.hash.xxHash3(bytes).toString();
    const loader = LOADERS[extname(path)];
    if (!loader) return source;
    source.text = bytes.toString().replace(/^\ufeff?#!/, "//");
    source.habits = (Object.keys(HABITS) as Habit[]).filter((name) =>
      HABITS[name].test(source.text),
    );
    const transpiler = transpilers.get(loader) ?? new Bun.Transpiler({ loader });
    transpilers.set(loader, transpiler);
    for (const specifier of new Set(transpiler.scanImports(source.text).map(({ path }) => path))) {
      const target = resolve(specifier, dirname(path));
      const builtIn = target === null ? /^(node|bun):/.test(specifier) : !isAbsolute(target);
      if (!builtIn) source.imports.push([specifier, target]);
    }
  } catch {
    // Running the module reports a missing file or a syntax error, and with a better message.
  }
  return source;
}

function resolve(specifier: string, folder: string): string | null {
  const key = `${folder}\0${specifier}`;
  if (!resolutions.has(key)) {
    try {
      resolutions.set(key, Bun.resolveSync(specifier, folder).replace(/\?[^\\/]*$/, ""));
    } catch {
      resolutions.set(key, null);
    }
  }
  return resolutions.get(key) ?? null;
}
