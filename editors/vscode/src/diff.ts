// Shows what regenerating would change, in read-only diff editors.

import {
  commands,
  EventEmitter,
  type TextDocumentContentProvider,
  Uri,
  window,
  workspace,
} from "vscode";
import type { ProjectStatus } from "./protocol.generated.ts";
import type { Server } from "./server.ts";

export const DIFF_SCHEME = "agentsmap-diff";

export class Diffs implements TextDocumentContentProvider {
  readonly #changed = new EventEmitter<Uri>();
  readonly onDidChange = this.#changed.event;
  readonly #texts = new Map<string, string>();

  constructor(private readonly server: Server) {}

  async show(): Promise<void> {
    const proposals = await this.server.list("agentsmap/diff");
    const unknown = this.server.projects.find((project) => !project.hasDiff);
    if (unknown) {
      void window.showWarningMessage(`Cannot tell what would change. ${obstacle(unknown)}`);
    } else if (proposals.length === 0) {
      void window.showInformationMessage("Nothing would change.");
    }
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

function obstacle({ state, message }: ProjectStatus): string {
  const cause = "That takes running the project's code";
  if (!workspace.isTrusted) return `${cause}, which Restricted Mode forbids.`;
  if (state === "untrusted") return `${cause}, and you have not trusted it.`;
  if (state === "off") return `${cause}, which waits until you set up AGENTS.md.`;
  return message ?? "The app's modules have not finished. Try again in a moment.";
}
