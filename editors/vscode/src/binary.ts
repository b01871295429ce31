// Chooses the program to run, and says what to do if there is none.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { commands, type OutputChannel, window, workspace } from "vscode";

const SIGNS_OF_AN_APP = "**/{patties,next,nuxt,svelte,astro}.config.*";

/** The user's choice, else the bundled binary, else the one on `PATH`, provided that it runs. */
export async function findBinary(
  extensionFolder: string,
  log: OutputChannel,
): Promise<string | undefined> {
  const chosen = workspace.getConfiguration("agentsmap").get<string>("path")?.trim();
  const name = process.platform === "win32" ? "agentsmap.exe" : "agentsmap";
  const bundled = join(extensionFolder, "bin", name);
  const binary = chosen || (existsSync(bundled) ? bundled : name);
  try {
    const options = { cwd: extensionFolder, timeout: 30_000 };
    const { stdout } = await promisify(execFile)(binary, ["--version"], options);
    log.appendLine(`Starting ${stdout.trim()} (${binary})`);
    return binary;
  } catch (error) {
    const advice = chosen
      ? "Correct the setting agentsmap.path, or clear it to use the bundled program."
      : "Install the extension's package for this platform, or install agentsmap and set agentsmap.path to it.";
    const message = `Could not run ${binary}. ${advice}`;
    log.appendLine(`${message}\n${error}`);
    void tellUser(message, log);
    return undefined;
  }
}

async function tellUser(message: string, log: OutputChannel): Promise<void> {
  // Any `package.json` activates the extension, and most of those projects have no use for it.
  const signs = await workspace.findFiles(SIGNS_OF_AN_APP, "**/node_modules/**", 1);
  if (signs.length === 0) return;

  const choice = await window.showErrorMessage(message, "Open Settings", "Show Logs");
  if (choice === "Show Logs") log.show();
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "agentsmap.path");
  }
}
