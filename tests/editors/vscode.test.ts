import { afterAll, expect, test } from "bun:test";
import { NEW_ROW, NEW_TOOL, Project } from "./harness/project.ts";
import { until } from "./harness/until.ts";
import { browser, inVsCode } from "./harness/vscode.ts";

afterAll(() => browser.close());

test("VS Code: a click on the lens adds the row, and each view follows", async () => {
  using project = new Project();
  const before = project.manifest;
  const settings = { "agentsmap.autoWrite": false };

  await inVsCode(project, { file: NEW_TOOL, settings }, async (window) => {
    await window.answerTrustDialog("Yes");
    await window.status("stale").waitFor();
    await window.lens("not in AGENTS.md").waitFor();
    await window.find(".squiggly-warning").waitFor();
    await window.find(".pane-header", "App Map").click();
    await window.treeRow("Tools").click();
    await window.treeRow(/brew_tea.*not in AGENTS\.md/).waitFor();

    await window.runCommand("agentsmap: Show What Would Change");
    await window.find(".tab.active", "regenerated").waitFor();
    await window.find(".monaco-diff-editor .view-line", "brew_tea").waitFor();
    expect(project.manifest).toBe(before);

    await window.treeRow("brew_tea").click();
    await window.lens("not in AGENTS.md").click();
    await until("the new row", () => project.manifest.includes(NEW_ROW));
    await window.lens("not in AGENTS.md").waitFor({ state: "hidden" });
    await window.status(/AGENTS\.md\s*$/).waitFor();
    await window.treeRow("not in AGENTS.md").waitFor({ state: "hidden" });

    // Two pages use this island.
    await window.treeRow("Tools").click();
    await window.treeRow("Islands").click();
    await window.treeRow("SteepTimer").click();
    await window.find(".tab.active", "SteepTimer.tsx").waitFor();
    await window.lens(/used by/i).click();
    await window.find(".peekview-widget", "[slug].tsx").waitFor();
  });
});

test("VS Code: no project code runs until the window is trusted", async () => {
  using project = new Project();
  const before = project.manifest;

  await inVsCode(project, { file: NEW_TOOL }, async (window) => {
    await window.answerTrustDialog("No");
    await window.status("untrusted").waitFor();
    await window.lens("not in AGENTS.md").click();
    await window.notification("Restricted Mode forbids").waitFor();
    // Time for a module to run, if one were going to.
    await Bun.sleep(2000);
    expect(project.codeHasRun).toBe(false);
    expect(project.manifest).toBe(before);

    await window.find(".notification-toast .monaco-button", "Manage Workspace Trust").click();
    await window.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
    await until("the new row", () => project.manifest.includes(NEW_ROW));
    expect(project.codeHasRun).toBe(true);
  });
});

test("VS Code: a missing binary gets advice, and a project cannot name another", async () => {
  using project = new Project();
  project.write(".vscode/settings.json", JSON.stringify({ "agentsmap.path": "from-project" }));
  const settings = {
    "agentsmap.path": project.path("../no-such-program"),
    "security.workspace.trust.enabled": false,
  };

  await inVsCode(project, { file: "package.json", settings }, async (window) => {
    const message = await window.notification("Could not run").textContent();
    expect(message).toContain("no-such-program. Correct the setting agentsmap.path");
  });
});
