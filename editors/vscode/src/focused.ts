// The file that has the cursor. A key may be pressed there before VS Code has seen a write on disk,
// which would end in a save conflict, so the server has us edit and save it instead.

import { commands, Disposable, Range, Uri, window } from "vscode";
import type { EditAndSave } from "./protocol.generated.ts";

export function focusedFile(): string | null {
  const uri = window.activeTextEditor?.document.uri;
  return window.state.focused && uri?.scheme === "file" ? uri.toString() : null;
}

export function onFocusChange(listener: () => void): Disposable {
  return Disposable.from(
    window.onDidChangeActiveTextEditor(listener),
    window.onDidChangeWindowState(listener),
  );
}

/** If the user has typed meanwhile, saving is left to them. */
export async function editAndSave(edit: EditAndSave): Promise<boolean> {
  const editor = window.activeTextEditor;
  const isAt = (version: number): boolean =>
    window.activeTextEditor === editor && editor?.document.version === version;
  const isMeant = editor?.document.uri.toString() === Uri.parse(edit.uri).toString();
  if (!editor || !isMeant || editor.document.isDirty || !isAt(edit.version)) return false;
  const range = new Range(...edit.start, ...edit.end);
  const isEdited = await editor.edit((builder) => builder.replace(range, edit.newText));
  if (!isEdited || !isAt(edit.version + 1)) return false;
  await commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  return true;
}
