// Collects Zod's validation issues, whether the module throws, prints or keeps them.

/** As much of an issue as is used here. */
export interface Issue {
  code?: string;
  path?: PropertyKey[];
  message?: string;
  input?: unknown;
  errors?: Issue[][];
  expected?: unknown;
  values?: unknown[];
  /** Zod 3's `values`. */
  options?: unknown[];
  origin?: string;
  format?: string;
  prefix?: string;
  suffix?: string;
  includes?: string;
  minimum?: number | bigint;
  maximum?: number | bigint;
  inclusive?: boolean;
}

/** Zod asks its global error map about each issue that has no message of its own. */
export function watchIssues(note: (issue: Issue) => void): void {
  const shared = globalThis as { __zod_globalConfig?: { customError?: unknown } };
  shared.__zod_globalConfig ??= {};
  shared.__zod_globalConfig.customError ??= (issue: Issue) => void note(issue);
}

/** Returns the issues of a ZodError, and none for any other error. */
export function issuesOf(error: unknown): Issue[] {
  try {
    const { name, issues } = error as { name: string; issues: unknown };
    return name.endsWith("ZodError") && Array.isArray(issues) ? issues : [];
  } catch {
    return [];
  }
}

export function inWords(issues: Issue[]): string {
  const pair = ({ path = [], message }: Issue) =>
    path.length > 0 ? `${path.map(String).join(".")}: ${message}` : message;
  return issues.map(pair).join("; ");
}
