// Tells whether a file belongs to the project, to a package or to this worker.

const { existsSync } = process.getBuiltinModule("node:fs");
const { basename, dirname, isAbsolute, sep } = process.getBuiltinModule("node:path");

export const root = process.cwd();

/** No path starts within a word, nor after an alias such as `@`, nor after a folder such as `[id]`. */
const AT_START = /(?<![\w.@~#$*)\]}])/.source;
const ABSOLUTE_PATH = new RegExp(
  AT_START + /(?<![:/\\…])(?:[A-Za-z]:\\|\/)[^\s'"`():,]+/.source,
  "g",
);

export function isProjectFile(path: string): boolean {
  return isAbsolute(path) && !isPackageFile(path) && !isWorkerFile(path);
}

export function isPackageFile(path: string): boolean {
  // The project itself may lie inside a node_modules.
  return path.includes(`${sep}node_modules${sep}`, path.startsWith(root + sep) ? root.length : 0);
}

export function isWorkerFile(path: string): boolean {
  return path.startsWith(import.meta.dir + sep);
}

/** A message must be the same in every checkout. What is not on disk, such as a URL's path, stays. */
export function withoutAbsolutePaths(text: string): string {
  return text
    .replaceAll("file://", "")
    .replace(new RegExp(`${AT_START}${escaped(root + sep)}([^\\s'"]*)`, "g"), (_, rest: string) =>
      rest.replaceAll(sep, "/"),
    )
    .replace(new RegExp(`${AT_START}${escaped(root)}(?![\\w-])`, "g"), ".")
    .replace(belowAncestor(), (_, rest: string) => shortened(rest))
    .replace(ABSOLUTE_PATH, (path) => {
      if (path.includes(`node_modules${sep}`)) return shortened(path);
      const top = /^.*?[\\/][^\\/]+(?=[\\/])/.exec(path)?.[0];
      return top && dirname(path) !== path && existsSync(top) ? shortened(path) : path;
    });
}

/** The folders above the root are known, so a space in one need not end the path. */
function belowAncestor(): RegExp {
  const folders: string[] = [];
  for (let folder = root; dirname(folder) !== folder; folder = dirname(folder)) {
    if (/[\s'"`(),]/.test(folder)) folders.push(escaped(folder + sep));
  }
  return new RegExp(`${AT_START}(?:${folders.join("|") || "(?!)"})([^\\s'"\`():,]+)`, "g");
}

function shortened(path: string): string {
  const inPackage = path.lastIndexOf(`node_modules${sep}`);
  return inPackage >= 0 ? path.slice(inPackage).replaceAll(sep, "/") : `…/${basename(path)}`;
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
