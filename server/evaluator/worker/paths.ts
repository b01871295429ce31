// Whose a file is: the project's, a package's or ours.

const { existsSync } = process.getBuiltinModule("node:fs");
const { basename, dirname, isAbsolute, sep } = process.getBuiltinModule("node:path");

export const root = process.cwd();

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
    .replace(new RegExp(`(?<![\\w.])${escaped(root + sep)}([^\\s'"]*)`, "g"), (_, rest: string) =>
      rest.replaceAll(sep, "/"),
    )
    .replace(new RegExp(`(?<![\\w.])${escaped(root)}(?![\\w-])`, "g"), ".")
    .replace(/(?<![\w.:/\\])(?:[A-Za-z]:\\|\/)[^\s'"`():,]+/g, (path) => {
      const inPackage = path.lastIndexOf(`node_modules${sep}`);
      if (inPackage >= 0) return path.slice(inPackage).replaceAll(sep, "/");
      const top = /^.*?[\\/][^\\/]+(?=[\\/])/.exec(path)?.[0];
      return top && dirname(path) !== path && existsSync(top) ? `…/${basename(path)}` : path;
    });
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
