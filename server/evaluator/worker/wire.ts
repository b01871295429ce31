// The other side of `src/worker.rs` and of the protocol's `evaluation.rs`.

export type Task = "config" | "agent" | "tool" | "job" | "hooks";

export interface Request {
  file: string;
  task: Task;
  markdown: string | null;
}

export interface Order {
  requests: Request[];
  variables: Record<string, string>;
  timeoutMs: number;
}

export interface Site {
  file: string;
  line: number;
  column: number;
}

export type Facts = Record<string, unknown>;

export type Outcome =
  | { value: Facts }
  | "noDefaultExport"
  | { failed: { cause: string; site: Site | null } }
  | { tooLarge: string };

export interface LoadedFile {
  path: string;
  /** The hash is a decimal string, since a JavaScript number cannot hold 64 bits. */
  hash: string | null;
  imports: [specifier: string, resolved: string | null][];
}

export type Read =
  | { file: { path: string; hash: string } }
  | { folder: { path: string; names: string[] } }
  | { entry: { path: string; exists: boolean } }
  | "untracked";

export interface Done {
  outcome: Outcome;
  loaded: LoadedFile[];
  reads: Read[];
  doubtful: boolean;
  dirty: boolean;
}

export type Event =
  | "ready"
  | { tooOld: string }
  /** A run of the module begins. It has the files that no earlier event of this request had. */
  | { running: LoadedFile[] }
  | { done: Done }
  | "outOfMemory";
