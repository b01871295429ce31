// Translates Workspace Trust for the server.

import { commands, window, workspace } from "vscode";

/** The server's `evaluate` option. */
export function mayEvaluate(): boolean | undefined {
  if (!workspace.isTrusted) return false;
  // With Workspace Trust off, every window counts as trusted, though nobody has said so.
  const userWasAsked = workspace.getConfiguration("security.workspace.trust").get("enabled", true);
  return userWasAsked ? true : undefined;
}

export async function askForTrust(): Promise<void> {
  const choice = await window.showWarningMessage(
    "Writing AGENTS.md runs this project's code, which Restricted Mode forbids.",
    "Manage Workspace Trust",
  );
  if (choice) await commands.executeCommand("workbench.trust.manage");
}
