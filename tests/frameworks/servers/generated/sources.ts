// An app's files. Each gets an import for every name that it uses, so generators write none.

import { posix } from "node:path";

interface Origin {
  /** A package, or a file of the app. */
  from: string;
  isDefault: boolean;
}

export class Sources {
  isCommonJs = false;
  readonly #bodies = new Map<string, string[]>();
  readonly #origins = new Map<string, Origin>();

  /** Says which names a package has. */
  offer(from: string, defaultName: string | null, ...names: string[]): void {
    if (defaultName) this.#origins.set(defaultName, { from, isDefault: true });
    for (const name of names) this.#origins.set(name, { from, isDefault: false });
  }

  add(file: string, ...lines: string[]): void {
    this.#bodies.set(file, [...(this.#bodies.get(file) ?? []), ...lines]);
  }

  /** Adds `lines`, which declare `name`, and exports it. */
  share(file: string, name: string, lines: string[], isDefault = false): string {
    const [asDefault, byName] = this.isCommonJs
      ? [`module.exports = ${name};`, `module.exports.${name} = ${name};`]
      : [`export default ${name};`, `export { ${name} };`];
    const declares = new RegExp(`^(const|class|function|async function) ${name}\\b`);
    const at = isDefault || this.isCommonJs ? -1 : lines.findIndex((it) => declares.test(it));
    if (at < 0) this.add(file, ...lines, isDefault ? asDefault : byName);
    else this.add(file, ...lines.with(at, `export ${lines[at]}`));
    this.#origins.set(name, { from: file, isDefault });
    return name;
  }

  isDefault(name: string): boolean {
    return this.#origins.get(name)?.isDefault ?? false;
  }

  render(): Record<string, string> {
    const files: Record<string, string> = {};
    for (const [file, lines] of this.#bodies) {
      const body = lines.join("\n");
      files[file] = `${[...this.#imports(file, body), body].join("\n")}\n`;
    }
    return files;
  }

  #imports(file: string, body: string): string[] {
    const lines: string[] = [];
    const named = new Map<string, string[]>();
    const line = (what: string, from: string): string =>
      this.isCommonJs ? `const ${what} = require("${from}");` : `import ${what} from "${from}";`;
    const code = body.replace(/"[^"\n]*"/g, "").replaceAll("...", " ");
    for (const name of new Set(code.match(/(?<![.\w])\w+/g))) {
      const origin = this.#origins.get(name);
      if (!origin || origin.from === file) continue;
      const from = this.#bodies.has(origin.from) ? specifier(file, origin.from) : origin.from;
      if (origin.isDefault) lines.push(line(name, from));
      else named.set(from, [...(named.get(from) ?? []), name]);
    }
    return [...[...named].map(([from, names]) => line(`{ ${names.join(", ")} }`, from)), ...lines];
  }
}

function specifier(importer: string, file: string): string {
  const path = posix.relative(posix.dirname(importer), file).replace(/\.ts$/, "");
  return path.startsWith(".") ? path : `./${path}`;
}

export function indent(lines: string[]): string[] {
  return lines.flatMap((it) => it.split("\n")).map((it) => `  ${it}`);
}

/** Gives `lines` in braces. */
export function block(lines: string[]): string {
  return ["{", ...indent(lines), "}"].join("\n");
}
