// A real VS Code server with the packed extension, seen through Chromium.

import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { chromium, type Locator, type Page } from "playwright-core";
import { programs } from "./programs.ts";
import type { Project } from "./project.ts";
import { PATIENCE_MS, until } from "./until.ts";

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  // As on a desktop. A browser saves by itself.
  "files.autoSave": "off",
  "extensions.autoCheckUpdates": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "security.workspace.trust.startupPrompt": "always",
};

const QUIET_CHROMIUM = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** One for all windows: under Bun, a second launch can lose its pipe. The importer closes it. */
export const browser = await chromium.launch({
  executablePath: programs.chromium,
  args: QUIET_CHROMIUM,
});

/** Opens `file` in a new window for a new user, and runs `use`. */
export async function inVsCode(
  project: Pick<Project, "root" | "home" | "env">,
  { file, settings }: { file: string; settings?: Record<string, unknown> },
  use: (window: Window) => Promise<void>,
): Promise<void> {
  const data = join(project.home, "code-server");
  const allSettings = JSON.stringify({ ...QUIET_SETTINGS, ...settings });
  await Bun.write(join(data, "User/settings.json"), allSettings);
  // In a browser, settings of machine scope come from the server's own file.
  await Bun.write(join(data, "Machine/settings.json"), allSettings);

  const log = join(project.home, "code-server.log");
  await Bun.write(log, "");
  const start = (...args: string[]) =>
    Bun.spawn(
      [
        // Its own launcher mishandles arguments.
        join(programs.editors, "bin/node"),
        join(programs.editors, "share/code-server/out/node/entry.js"),
        ...["--user-data-dir", data, "--extensions-dir", join(data, "extensions"), ...args],
      ],
      {
        env: { ...project.env, EXTENSIONS_GALLERY: "{}" },
        stdout: Bun.file(log),
        stderr: Bun.file(`${log}.errors`),
      },
    );
  const output = () => readFileSync(log, "utf8");
  if ((await start("--install-extension", programs.vsix).exited) !== 0) {
    throw new Error(`could not install the extension:\n${readFileSync(`${log}.errors`, "utf8")}`);
  }

  await using _server = start(
    ...["--bind-addr", "127.0.0.1:0", "--auth", "none"],
    ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
  );
  const [host] = await until("code-server", () => output().match(/127\.0\.0\.1:[1-9]\d*/));

  await using page = await browser.newPage({ viewport: { width: 1100, height: 600 } });
  page.setDefaultTimeout(PATIENCE_MS);
  // A page with unsaved edits asks before it is reloaded.
  page.on("dialog", (dialog) => void dialog.accept());
  const payload = JSON.stringify([
    ["openFile", `vscode-remote://${host}${join(project.root, file)}`],
  ]);
  try {
    await page.goto(`http://${host}/?${new URLSearchParams({ folder: project.root, payload })}`);
    await use(new Window(page));
  } catch (error) {
    const path = join(dirname(programs.vsix), `failure-${Date.now()}.png`);
    await page.screenshot({ path });
    console.error(`The window at the time of the failure: ${path}`);
    throw error;
  }
}

export class Window {
  constructor(readonly page: Page) {}

  async answerTrustDialog(answer: "Yes" | "No"): Promise<void> {
    await this.find(".monaco-dialog-box .monaco-button", new RegExp(`^${answer}, I`)).click();
  }

  async runCommand(title: string): Promise<void> {
    await this.search(`>${title}`);
    await this.find(".quick-input-list .monaco-list-row", title).click();
  }

  /** Opens a file by its path, or goes to its tab. */
  async open(file: string): Promise<void> {
    await this.search(file);
    await this.find(".quick-input-list .monaco-list-row", basename(file)).click();
    await this.find(".editor-group-container.active .tab.active", basename(file)).waitFor();
  }

  async search(query: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(query);
  }

  /** Types at the top of the active editor. */
  async type(text: string): Promise<void> {
    await this.find(".editor-group-container.active .view-lines").waitFor();
    await this.runCommand("View: Focus Active Editor Group");
    await this.page.keyboard.press("Control+Home");
    await this.page.keyboard.insertText(text);
    await this.find(".editor-group-container.active .tab.active.dirty").waitFor();
  }

  /** A save conflict leaves the tab unsaved, which fails this. */
  async save(): Promise<void> {
    await this.page.keyboard.press("Control+s");
    await this.find(".editor-group-container.active .tab.active:not(.dirty)").waitFor();
  }

  async reload(): Promise<void> {
    // VS Code keeps unsaved edits a second after the last one.
    await Bun.sleep(2500);
    await this.page.reload();
  }

  /** A line of text on screen. */
  line(text: string | RegExp): Locator {
    return this.find(".editor-instance .view-line", text);
  }

  lens(text: string | RegExp): Locator {
    return this.find(".codelens-decoration a", text);
  }

  status(text: string | RegExp): Locator {
    return this.find('.statusbar-item[id="agentsmap.agentsmap.status"]', text);
  }

  treeRow(text: string | RegExp): Locator {
    return this.find(".customview-tree .monaco-list-row", text);
  }

  notification(text: string): Locator {
    return this.find(".notification-toast", text);
  }

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }
}
