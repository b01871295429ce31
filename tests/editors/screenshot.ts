// Retakes docs/images/vscode.png. Run it with Bun, and the variables in `harness/programs.ts`.

import { join } from "node:path";
import { Project } from "./harness/project.ts";
import { browser, inVsCode } from "./harness/vscode.ts";

const file = "app/agents/barista.ts";
const settings = {
  "agentsmap.autoWrite": false,
  "workbench.colorTheme": "Default Dark Modern",
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
  "editor.fontSize": 15,
  "window.commandCenter": false,
  "window.title": "tea-shop",
};

using project = new Project();
project.write(
  file,
  `import { defineAgent } from "patties/ai";

export default defineAgent({
  name: "barista",
  model: "claude-haiku-4-5",
  systemPrompt: "Help a guest to brew their tea.",
  triggers: ["POST /chat/barista"],
  tools: ["search_teas", "brew_tee"],
});
`,
);

await inVsCode(project, { file, settings }, async (window) => {
  await window.answerTrustDialog("Yes");
  await window.status("stale").waitFor();
  await window.lens("not in AGENTS.md").waitFor();
  await window.find(".pane-header", "App Map").click();
  await window.find(".pane-header", "tea-shop").click();
  await window.treeRow("Tools").click();
  await window.treeRow("Agents").click();
  await window.find(".view-line span span", "brew_tee").click();
  await window.runCommand("Show or Focus Hover");
  await window.find(".monaco-hover", "brew_tea").waitFor();
  await window.find(".monaco-hover", "Quick Fix...").waitFor();
  await window.find(".statusbar-item", "Initializing").waitFor({ state: "hidden" });
  await Bun.sleep(1000);
  await window.page.screenshot({ path: join(import.meta.dir, "../../docs/images/vscode.png") });
});
await browser.close();
