import { afterAll, expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { EMPTY_BLOCK, NEW_ROW, NEW_TOOL, PAGE, Project, UNGUARDED } from "./harness/project.ts";
import { until } from "./harness/until.ts";
import { browser, inVsCode } from "./harness/vscode.ts";

/** A whole table of routes then fits on screen. */
const SMALL_TEXT = { "editor.fontSize": 8, "editor.minimap.enabled": false };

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

test("VS Code: a forgotten guard is a warning, and each view shows it once it is added", async () => {
  using project = new Project();
  project.addGuardedRoutes();
  project.run(["generate"]);

  await inVsCode(project, { file: UNGUARDED }, async (window) => {
    await window.answerTrustDialog("Yes");
    await window.status(/AGENTS\.md\s*$/).waitFor();
    await window.find(".squiggly-warning").waitFor();
    const name = window.line("export const").getByText("GET", { exact: true });
    await name.click();
    // Until the bulb shows, VS Code may still cancel a request for fixes.
    await window.find(".lightBulbWidget.codicon-lightbulb-autofix").waitFor();
    await window.page.keyboard.press("Control+.");
    const fix = (title: string) => window.find(".action-widget .monaco-list-row", title);
    for (const title of ["Wrap it in", "Go to", "staff/a.ts", "Mark as intended"]) {
      await fix(title).waitFor();
    }
    await window.page.keyboard.press("Enter");
    await window.lens("wrapped in onShift").waitFor();
    await window.save();
    expect(project.read(UNGUARDED)).toContain("GET = onShift(() => new Response());");
    await window.find(".squiggly-warning").waitFor({ state: "hidden" });

    await name.click();
    await window.runCommand("Show or Focus Hover");
    await window.find(".monaco-hover", /wrapped in onShift.*Most handlers in/s).waitFor();
    await window.page.keyboard.press("Escape");

    await window.find(".pane-header", "App Map").click();
    await window.treeRow("Routes").click();
    await window.treeRow(/api\/staff\/a.*wrapped in onShift/).waitFor();
    await window.lens("wrapped in onShift").click();
    await window.find(".tab.active", "shift.ts").waitFor();
  });
});

test("VS Code: no project code runs until the window is trusted", async () => {
  using project = new Project();
  const before = project.manifest;

  await inVsCode(project, { file: NEW_TOOL }, async (window) => {
    await window.answerTrustDialog("No");
    await window.status("untrusted").waitFor();
    await window.runCommand("agentsmap: Show What Would Change");
    await window.notification("Cannot tell what would change").waitFor();
    await window.lens("not in AGENTS.md").click();
    await window.notification("Writing AGENTS.md runs").waitFor();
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

test("VS Code: an open AGENTS.md shows each write, and can always be saved", async () => {
  using project = new Project();
  project.write("AGENTS.md", EMPTY_BLOCK);
  const addPage = (name: string) => project.write(`app/routes/${name}.tsx`, PAGE);

  await inVsCode(project, { file: "AGENTS.md", settings: SMALL_TEXT }, async (window) => {
    const expectSaved = async (...texts: string[]) => {
      await window.save();
      await window.status(/AGENTS\.md\s*$/).waitFor();
      for (const text of texts) expect(project.manifest).toContain(text);
    };
    await window.answerTrustDialog("Yes");
    await window.line("/api/health").waitFor();
    addPage("a1");
    await window.line("/a1").waitFor();
    await window.type("First.\n");
    await expectSaved("First.", "/a1");

    // The tab is unsaved, though its text is that of the file.
    await window.type("x");
    await window.page.keyboard.press("Backspace");
    addPage("a2");
    await window.status("stale").waitFor();
    await expectSaved("/a2");

    // The new server hears nothing of a tab in the background.
    await window.type("Second.\n");
    await window.open("package.json");
    addPage("a3");
    await window.status("stale").waitFor();
    const saved = project.manifest;
    await window.reload();
    await window.status("stale").waitFor();
    await window.runCommand("agentsmap: Restart Server");
    // Time for a write, if one were going to come.
    await Bun.sleep(3000);
    await window.status("stale").waitFor();
    expect(project.manifest).toBe(saved);
    await window.open("AGENTS.md");
    await expectSaved("Second.", "/a3");

    addPage("a4");
    await window.line("/a4").waitFor();
    await window.type("Third.\n");
    await expectSaved("Third.", "Second.", "First.", "/a4");
  });
});

test("VS Code: a hook does not write beneath unsaved edits", async () => {
  using project = new Project();
  project.write("AGENTS.md", EMPTY_BLOCK);
  project.run(["generate"]);
  const settings = { ...SMALL_TEXT, "agentsmap.autoWrite": false };
  const prompt = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "one" });

  await inVsCode(project, { file: "AGENTS.md", settings }, async (window) => {
    await window.answerTrustDialog("Yes");
    await window.status(/AGENTS\.md\s*$/).waitFor();
    await window.type("Typed.\n");
    const saved = project.manifest;
    project.write("app/routes/a1.tsx", PAGE);
    await window.status("stale").waitFor();
    project.run(["hook"], prompt);
    expect(project.manifest).toBe(saved);

    await window.save();
    await until("the hook to write", () => {
      project.run(["hook"], prompt);
      return project.manifest.includes("/a1");
    });
    expect(project.manifest).toContain("Typed.");
  });
});

test("VS Code: typing at the moment of a write gives no save conflict", async () => {
  using project = new Project();
  project.write("AGENTS.md", EMPTY_BLOCK);

  await inVsCode(project, { file: "AGENTS.md", settings: SMALL_TEXT }, async (window) => {
    await window.answerTrustDialog("Yes");
    await window.line("/api/health").waitFor();
    await window.type("\n");
    await window.save();
    await window.page.keyboard.press("Control+Home");
    for (const pause of [0, 20, 40, 70, 100, 150, 250]) {
      project.write(`app/routes/p${pause}.tsx`, PAGE);
      await Bun.sleep(pause);
      await window.page.keyboard.insertText(`T${pause}.`);
      await window.line(`T${pause}.`).waitFor();
      await window.save();
      const wanted = [`T${pause}.`, `/p${pause}\``];
      await until("both changes", () => wanted.every((text) => project.manifest.includes(text)));
      await window.find(".tab.active:not(.dirty)").waitFor();
    }
  });
});

test("VS Code: a project without a block gets one quiet offer", async () => {
  using project = new Project();
  const manifest = project.path("AGENTS.md");
  rmSync(manifest);

  await inVsCode(project, { file: NEW_TOOL }, async (window) => {
    await window.answerTrustDialog("Yes");
    await window.status("Set up AGENTS.md").waitFor();
    // The map is of use without a block. VS Code filters what the server finds, by its own rules.
    for (const [query, route] of [
      ["/api/orders/42", "/api/orders/:id"],
      ["api/orders/7", "api/orders/7 → /api/orders/:id"],
      ["POST /api/orders", "POST /api/orders"],
      ["http://localhost:3000/api/health?deep", "→ /api/health"],
    ]) {
      const row = window.find(".quick-input-list .monaco-list-row", route);
      // The server restarts once the window is trusted, and VS Code asks only once for each query.
      for (let tries = 0; tries < 10 && (await row.count()) === 0; tries++) {
        await window.search(`#${query}`);
        await row.waitFor({ timeout: 5000 }).catch(() => {});
      }
      await row.waitFor();
    }
    await window.runCommand("View: Focus Problems");
    await window.find(".markers-panel").waitFor();
    expect(await window.find(".markers-panel .monaco-list-row", "agentsmap").count()).toBe(0);
    expect(await window.notification("agentsmap").count()).toBe(0);
    expect(await window.lens("AGENTS.md").count()).toBe(0);
    expect([existsSync(manifest), project.codeHasRun]).toEqual([false, false]);

    await window.status("Set up AGENTS.md").click();
    await until("the new row", () => existsSync(manifest) && project.manifest.includes(NEW_ROW));
    await window.lens("in AGENTS.md, line").waitFor();

    rmSync(manifest);
    await window.status("Set up AGENTS.md").waitFor();
    expect(existsSync(manifest)).toBe(false);
  });
});

test("VS Code: a click on a blocked status gives the cause", async () => {
  using project = new Project();
  Object.assign(project.env, { AGENTSMAP_BUN: project.path("../no-bun") });

  await inVsCode(project, { file: "package.json" }, async (window) => {
    await window.answerTrustDialog("Yes");
    await window.status("blocked").click();
    const message = await window.notification("Try Again").textContent();
    expect(message).toContain("Bun is needed");
    expect(message).not.toContain("--no-eval");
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
