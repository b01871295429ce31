// Shows what regenerating would change, in read-only diff editors.

import {
  commands,
  EventEmitter,
  type TextDocumentContentProvider,
  Uri,
  window,
  workspace,
} from "vscode";
import type { Server } from "./server.ts";

export const DIFF_SCHEME = "agentsmap-diff";

export class Diffs implements TextDocumentContentProvider {
  readonly #changed = new EventEmitter<Uri>();
  readonly onDidChange = this.#changed.event;
  readonly #texts = new Map<string, string>();

  constructor(private readonly server: Server) {}

  async show(): Promise<void> {
    const proposals = await this.server.list("agentsmap/diff");
    if (proposals.length === 0) void window.showInformationMessage("Nothing would change.");
    for (const proposal of proposals) {
      const file = Uri.parse(proposal.uri);
      // The left side is not the file itself, which may not exist yet.
      const before = this.#publish(file, "old", proposal.old);
      const after = this.#publish(file, "new", proposal.new);
      const title = `${workspace.asRelativePath(file)} ↔ regenerated`;
      await commands.executeCommand("vscode.diff", before, after, title, { preview: false });
    }
  }

  provideTextDocumentContent(uri: Uri): string | undefined {
    return this.#texts.get(uri.toString());
  }

  #publish(file: Uri, side: "old" | "new", text: string): Uri {
    const uri = file.with({ scheme: DIFF_SCHEME, query: side });
    this.#texts.set(uri.toString(), text);
    this.#changed.fire(uri);
    return uri;
  }
}
