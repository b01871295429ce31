// Retakes docs/images/vscode.png. Run it with Bun, and the variables in `harness/programs.ts`.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { programs } from "./harness/programs.ts";
import { NEW_TOOL, Project } from "./harness/project.ts";
import { browser, inVsCode } from "./harness/vscode.ts";

const file = "AGENTS.md";
const settings = {
  "agentsmap.path": programs.binary,
  "workbench.colorTheme": "Default Dark Modern",
  "editor.minimap.enabled": false,
  "editor.hover.above": true,
  "editor.wordWrap": "on",
  "editor.occurrencesHighlight": "off",
  "editor.unicodeHighlight.nonBasicASCII": false,
  "editor.fontSize": 14,
  "window.commandCenter": false,
  "window.title": "tea-shop",
};

using project = new Project();
rmSync(project.path(NEW_TOOL));
project.write(file, project.manifest.replace("app/lib/schemas.ts", "app/lib/schema.ts"));

await inVsCode(project, { file, settings }, async (window) => {
  await window.answerTrustDialog("Yes");
  await window.lens("up to date").waitFor();
  await window.find(".pane-header", "App Map").click();
  await window.find(".pane-header", "tea-shop").click();
  await window.treeRow("Routes").click();
  await window.find(".view-line span span", "app/lib/schema.ts").click();
  await window.runCommand("Show or Focus Hover");
  await window.find(".monaco-hover", "dead-path").waitFor();
  await window.find(".monaco-hover", "Quick Fix...").waitFor();
  await window.find(".statusbar-item", "Initializing").waitFor({ state: "hidden" });
  await Bun.sleep(1000);
  await window.page.screenshot({ path: join(import.meta.dir, "../../docs/images/vscode.png") });
});
await browser.close();
