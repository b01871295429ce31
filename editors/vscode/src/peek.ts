// Shows several places at once, where other editors make the user choose one.

import { commands, Location, Range, Uri, window } from "vscode";
import type { Location as LspLocation } from "vscode-languageclient/node";

export async function peek(places: LspLocation[]): Promise<void> {
  const locations = places.map(({ uri, range: { start, end } }) => {
    const range = new Range(start.line, start.character, end.line, end.character);
    return new Location(Uri.parse(uri), range);
  });
  const editor = window.activeTextEditor;
  const uri = editor?.document.uri ?? locations[0]?.uri;
  const position = editor?.selection.active ?? locations[0]?.range.start;
  await commands.executeCommand("editor.action.showReferences", uri, position, locations);
}
