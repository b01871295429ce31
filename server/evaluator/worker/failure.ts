// Turns whatever was thrown into one line and a place.

import { type Issue, inWords, issuesOf } from "./issues.ts";
import { isProjectFile, withoutAbsolutePaths } from "./paths.ts";
import { withoutSecrets } from "./secrets.ts";
import type { Site } from "./wire.ts";

const { readFileSync } = process.getBuiltinModule("node:fs");

const CAUSE_LIMIT = 400;

export interface Failure {
  cause: string;
  site: Site | null;
  /** The whole message and its place. Two failures with the same text are the same. */
  text: string;
  /** The names in the paths of a ZodError. */
  paths: string[];
  /** A syntax error or a missing import, which no variable and no other module can cause. */
  beforeRunning: boolean;
}

/** An error in our own words, which needs no class name before it. */
export class Refusal extends Error {}

export function describe(thrown: unknown): Failure {
  const outer = firstOf(thrown);
  const error = outer instanceof Refusal && "cause" in outer ? firstOf(outer.cause) : outer;
  const whole = error === outer ? messageOf(error) : `${messageOf(outer)}: ${messageOf(error)}`;
  const line = withoutAbsolutePaths(withoutSecrets(whole).slice(0, 10 * CAUSE_LIMIT))
    .replace(/\s+/g, " ")
    .trim();
  const site = sitesOf(error).find(({ file }) => isProjectFile(file)) ?? null;
  return {
    cause: line.length > CAUSE_LIMIT ? `${line.slice(0, CAUSE_LIMIT)}…` : line,
    site,
    text: `${whole}\n${site?.file}:${site?.line}`,
    paths: issuesOf(error).flatMap(({ path = [] }) => path.map(String)),
    beforeRunning: error instanceof BuildMessage || error instanceof ResolveMessage,
  };
}

/** Returns the issues of a ZodError, even one that is the cause of another error. */
export function thrownIssues(thrown: unknown): Issue[] {
  return [thrown, thrown instanceof Error && thrown.cause].flatMap(issuesOf);
}

export function blamedFiles(thrown: unknown): string[] {
  return sitesOf(firstOf(thrown))
    .map(({ file }) => file)
    .filter(isProjectFile);
}

/** The frames of a stack that lie in files, innermost first. */
export function frames(stack: unknown): Site[] {
  if (typeof stack !== "string") return [];
  const frame =
    /^\s+at (?:async )?(?:.*? \()??(?:file:\/\/)?((?:\/|[A-Za-z]:\\).*?):(\d+)(?::(\d+))?\)?$/gm;
  return Array.from(stack.matchAll(frame), ([, file = "", line, column]) => ({
    file: file.replace(/\?[^\\/]*$/, ""),
    line: Math.max(1, Number(line)),
    column: Math.max(1, Number(column ?? 1)),
  }));
}

/** Bun wraps the syntax errors of a file that has several. */
function firstOf(error: unknown): unknown {
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : undefined;
  return inner instanceof BuildMessage || inner instanceof ResolveMessage ? inner : error;
}

function messageOf(error: unknown): string {
  try {
    if (error instanceof Refusal) return error.message;
    if (error instanceof BuildMessage) return `syntax error: ${error.message}`;
    // Bun's own words for this change between versions.
    if (error instanceof ResolveMessage) return `cannot find the module "${error.specifier}"`;
    if (issuesOf(error).length > 0) return `ZodError: ${inWords(issuesOf(error))}`;
    if (error instanceof Error) return [error.name, error.message].filter(Boolean).join(": ");
    return `it threw ${typeof error === "string" ? `"${error}"` : Bun.inspect(error, { depth: 1 })}`;
  } catch {
    return "it threw a value that cannot be shown";
  }
}

function sitesOf(error: unknown): Site[] {
  try {
    if (error instanceof BuildMessage && error.position) {
      const { file, line, column } = error.position;
      return [{ file, line: Math.max(1, line), column: Math.max(1, column) }];
    }
    if (error instanceof ResolveMessage) return [importSite(error.referrer, error.specifier)];
    return error instanceof Error ? frames(error.stack) : [];
  } catch {
    return [];
  }
}

/** Bun gives no position for a missing import. */
function importSite(file: string, specifier: string): Site {
  for (const [index, text] of readFileSync(file, "utf8").split("\n").entries()) {
    const column = Math.max(text.indexOf(`"${specifier}"`), text.indexOf(`'${specifier}'`));
    if (column >= 0) return { file, line: index + 1, column: column + 1 };
  }
  return { file, line: 1, column: 1 };
}
