import { expect, test } from "bun:test";
import { delimiter, dirname, join } from "node:path";
import { programs } from "./harness/programs.ts";
import {
  EMPTY_BLOCK,
  GUARD,
  NEW_ROW,
  NEW_TOOL,
  PAGE,
  Project,
  UNGUARDED,
} from "./harness/project.ts";

test("Neovim: running the lens adds the row, once the user trusts the project", () => {
  using project = new Project();
  const report = runLens(project, "trust");
  expect(report.lens).toContain("not in AGENTS.md");
  expect(report.findings).toContain("not-in-agents-md");
  expect(project.codeHasRun).toBe(true);
  expect(project.manifest).toContain(NEW_ROW);
});

test("Neovim: no project code runs if the user declines", () => {
  using project = new Project();
  const before = project.manifest;
  const report = runLens(project, "decline");
  expect(report.lens).toContain("not in AGENTS.md");
  expect(project.codeHasRun).toBe(false);
  expect(project.manifest).toBe(before);
});

test("Neovim: an open AGENTS.md shows each write, and none comes beneath an edit", () => {
  using project = new Project();
  project.write("AGENTS.md", EMPTY_BLOCK);
  runNeovim(project, "edit-prose.lua", PAGE);
  for (const text of ["First.", "/a1", "/a2", "/a3"]) expect(project.manifest).toContain(text);
});

test("Neovim: a forgotten guard is a warning, whose fixes lead to the guard and add it", () => {
  using project = new Project();
  project.addGuardedRoutes();
  const report = JSON.parse(runNeovim(project, "fix-guard.lua", UNGUARDED));
  expect(report).toEqual({
    level: "WARN",
    opened: project.path(GUARD),
    lens: "wrapped in onShift",
  });
  expect(project.read(UNGUARDED)).toContain("GET = onShift(() => new Response());");
});

function runLens(project: Project, answer: "trust" | "decline") {
  const report = runNeovim(project, "run-lens.lua", NEW_TOOL, answer);
  return JSON.parse(report) as { lens: string; findings: string[] };
}

function runNeovim(project: Project, script: string, ...args: string[]): string {
  const config = join(import.meta.dir, "../../editors/neovim/agentsmap.lua");
  const nvim = [join(programs.editors, "bin/nvim"), "--clean", "--headless", "-n"];
  const PATH = [dirname(programs.binary), project.env.PATH].join(delimiter);
  const { exitCode, stdout, stderr } = Bun.spawnSync(
    [...nvim, "-l", join(import.meta.dir, "harness", script), config, ...args],
    { cwd: project.root, env: { ...project.env, PATH } },
  );
  expect(exitCode, stderr.toString()).toBe(0);
  return stdout.toString();
}
