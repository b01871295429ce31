// Wires the parts together. All knowledge of the app is the server's.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { DIFF_SCHEME, Diffs } from "./diff.ts";
import { onFocusChange } from "./focused.ts";
import { Outline } from "./outline.ts";
import type { Command } from "./protocol.generated.ts";
import { Server } from "./server.ts";
import { explainBlocked, StatusBar } from "./status-bar.ts";
import { onUnsavedChange } from "./unsaved.ts";

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("agentsmap");
  const server = new Server(context.extensionPath, log);
  const statusBar = new StatusBar();
  const outline = new Outline(server);
  const diffs = new Diffs(server);
  running = server;

  context.subscriptions.push(
    log,
    statusBar,
    window.registerTreeDataProvider("agentsmap.outline", outline),
    workspace.registerTextDocumentContentProvider(DIFF_SCHEME, diffs),
    onUnsavedChange(() => server.reportUnsaved()),
    onFocusChange(() => server.reportUnsaved()),
    server.onStatus((status) => {
      void commands.executeCommand("setContext", "agentsmap.hasApp", status.projects.length > 0);
      statusBar.show(status.projects);
      outline.update(status.revision);
    }),

    // The client library registers the server's own commands, so these ids differ from those.
    commands.registerCommand("agentsmap.regenerateAll", () =>
      commands.executeCommand("agentsmap.regenerate" satisfies Command),
    ),
    commands.registerCommand("agentsmap.showDiff", () => diffs.show()),
    commands.registerCommand("agentsmap.explainBlocked", explainBlocked),
    commands.registerCommand("agentsmap.restart", () => server.restart()),
    commands.registerCommand("agentsmap.showLogs", () => log.show()),

    // The server reads `evaluate` once, at its start.
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("agentsmap.path")) void server.restart();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
