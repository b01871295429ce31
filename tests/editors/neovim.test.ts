import { expect, test } from "bun:test";
import { delimiter, dirname, join } from "node:path";
import { programs } from "./harness/programs.ts";
import { NEW_ROW, NEW_TOOL, Project } from "./harness/project.ts";

test("Neovim: running the lens adds the row, once the user trusts the project", () => {
  using project = new Project();
  const report = runNeovim(project, "trust");
  expect(report.lens).toContain("not in AGENTS.md");
  expect(report.findings).toContain("not-in-agents-md");
  expect(project.codeHasRun).toBe(true);
  expect(project.manifest).toContain(NEW_ROW);
});

test("Neovim: no project code runs if the user declines", () => {
  using project = new Project();
  const before = project.manifest;
  const report = runNeovim(project, "decline");
  expect(report.lens).toContain("not in AGENTS.md");
  expect(project.codeHasRun).toBe(false);
  expect(project.manifest).toBe(before);
});

function runNeovim(project: Project, answer: "trust" | "decline") {
  const config = join(import.meta.dir, "../../editors/neovim/agentsmap.lua");
  const script = join(import.meta.dir, "harness/run-lens.lua");
  const nvim = [join(programs.editors, "bin/nvim"), "--clean", "--headless", "-n"];
  const PATH = [dirname(programs.binary), project.env.PATH].join(delimiter);
  const { exitCode, stdout, stderr } = Bun.spawnSync(
    [...nvim, "-l", script, config, NEW_TOOL, answer],
    { cwd: project.root, env: { ...project.env, PATH } },
  );
  expect(exitCode, stderr.toString()).toBe(0);
  return JSON.parse(stdout.toString()) as { lens: string; findings: string[] };
}
