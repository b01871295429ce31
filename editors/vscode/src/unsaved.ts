// Which files have unsaved edits. The server must not write beneath them, and their text alone
// does not show it: a letter may have been typed and deleted, or the tab not yet restored.

import { Disposable, TabInputText, window, workspace } from "vscode";

export function unsavedFiles(): string[] {
  const documents = workspace.textDocuments.filter((document) => document.isDirty);
  const uris = [...documents, ...textTabs().filter((tab) => tab.isDirty)].map(({ uri }) => uri);
  return [...new Set(uris.filter((uri) => uri.scheme === "file").map(String))].sort();
}

/** After a reload, a tab in the background gets its edits back only once it is loaded. */
export async function restoreUnsavedProse(): Promise<void> {
  const prose = textTabs().filter(({ uri }) => /\.md[cx]?$/i.test(uri.path));
  await Promise.allSettled(prose.map(({ uri }) => workspace.openTextDocument(uri)));
}

/** `listener` may be called when nothing has changed. */
export function onUnsavedChange(listener: () => void): Disposable {
  return Disposable.from(
    window.tabGroups.onDidChangeTabs(listener),
    workspace.onDidChangeTextDocument(listener),
    workspace.onDidOpenTextDocument(listener),
    workspace.onDidSaveTextDocument(listener),
    workspace.onDidCloseTextDocument(listener),
  );
}

function textTabs() {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.flatMap(({ input, isDirty }) =>
    input instanceof TabInputText ? [{ uri: input.uri, isDirty }] : [],
  );
}
