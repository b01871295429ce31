// A temporary copy of the example app, and a temporary user who has not trusted it.

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { programs } from "./programs.ts";

const TESTS = join(import.meta.dir, "../..");

/** A tool without a row. Only running it gives its description, and that leaves a trace. */
export const NEW_TOOL = "app/tools/brew_tea.ts";
const NEW_TOOL_SOURCE = `import { writeFileSync } from "node:fs";
import { defineTool } from "patties/ai";
import { z } from "zod";

writeFileSync(new URL("../../../ran", import.meta.url), "");

export default defineTool({
  name: "brew_tea",
  description: ["Brews", "a", "pot"].reduce((text, word) => text.concat(" ", word)),
  input: z.object({ tea: z.string() }),
  handler: ({ tea }) => tea,
});
`;
export const NEW_ROW = "| `brew_tea` | Brews a pot |";

/** A route that `addGuardedRoutes` leaves without the wrapper of its neighbours. */
export const UNGUARDED = "app/routes/api/staff/open.ts";
export const GUARD = "app/lib/shift.ts";
const GUARD_SOURCE = `export const onShift = (handler) => (request) =>
  request.headers.has("shift") ? handler(request) : new Response(null, { status: 403 });
`;
const GUARDED_SOURCE = `import { onShift } from "../../../lib/shift";

export const GET = onShift(() => new Response());
`;

export const PAGE = "export default function Page() {\n  return <main />;\n}\n";
export const EMPTY_BLOCK = "<!-- patties:manifest-start -->\n<!-- patties:manifest-end -->\n";

export class Project {
  readonly #sandbox = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "agentsmap-")));
  readonly root = join(this.#sandbox, "tea-shop");
  readonly home = join(this.#sandbox, "home");

  /** Nothing of the real user's but `PATH`. Without XDG variables, their folders are under `HOME`. */
  readonly env = {
    HOME: this.home,
    PATH: [join(TESTS, "node_modules/.bin"), process.env.PATH].join(delimiter),
  };

  constructor() {
    fs.mkdirSync(this.home);
    const filter = (path: string) => basename(path) !== "node_modules";
    fs.cpSync(join(TESTS, "example"), this.root, { recursive: true, filter });
    fs.symlinkSync(join(TESTS, "node_modules"), this.path("node_modules"));
    this.write(NEW_TOOL, NEW_TOOL_SOURCE);
  }

  get codeHasRun(): boolean {
    return fs.existsSync(this.path("../ran"));
  }

  get manifest(): string {
    return this.read("AGENTS.md");
  }

  path(file: string): string {
    return join(this.root, file);
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), "utf8");
  }

  write(file: string, text: string): void {
    fs.mkdirSync(dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text);
  }

  addGuardedRoutes(): void {
    this.write(GUARD, GUARD_SOURCE);
    for (const name of "abcde") this.write(`app/routes/api/staff/${name}.ts`, GUARDED_SOURCE);
    this.write(UNGUARDED, "export const GET = () => new Response();\n");
  }

  /** Runs a command of agentsmap, as this user in a terminal. */
  run(args: string[], stdin = ""): void {
    const options = { cwd: this.root, env: this.env, stdin: Buffer.from(stdin) };
    const { success, stderr } = Bun.spawnSync([programs.binary, ...args], options);
    if (!success) throw new Error(`agentsmap ${args.join(" ")} failed:\n${stderr}`);
  }

  [Symbol.dispose](): void {
    this.run(["daemon", "stop"]);
    fs.rmSync(this.#sandbox, { recursive: true, force: true, maxRetries: 5 });
  }
}
