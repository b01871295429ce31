// Starts and stops the language server, and carries its custom messages.

import { EventEmitter, type OutputChannel } from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { findBinary } from "./binary.ts";
import { clientOptions } from "./client-options.ts";
import { editAndSave, focusedFile } from "./focused.ts";
import type { ProjectStatus, Protocol, Status, Unsaved } from "./protocol.generated.ts";
import { restoreUnsavedProse, unsavedFiles } from "./unsaved.ts";

type Listing = "agentsmap/outline" | "agentsmap/diff";

/** No running server has this revision. */
const STOPPED: Status = { projects: [], revision: -1 };

export class Server {
  readonly #status = new EventEmitter<Status>();
  readonly onStatus = this.#status.event;
  #client: LanguageClient | undefined;
  #lastChange = Promise.resolve();
  #projects: ProjectStatus[] = [];
  #reportedUnsaved: string | undefined;

  constructor(
    private readonly extensionFolder: string,
    private readonly log: OutputChannel,
  ) {
    this.onStatus((status) => {
      this.#projects = status.projects;
    });
  }

  get projects(): ProjectStatus[] {
    return this.#projects;
  }

  restart(): Promise<void> {
    void this.stop();
    return this.#inTurn(() => this.#start());
  }

  stop(): Promise<void> {
    return this.#inTurn(async () => {
      const client = this.#client;
      this.#client = undefined;
      if (client?.needsStop()) await client.dispose();
    });
  }

  /** Asks about all projects. Without a server, there are none. */
  async list<Method extends Listing>(method: Method): Promise<Protocol[Method]["result"]> {
    if (!this.#client?.isRunning()) return [];
    return this.#client.sendRequest<Protocol[Method]["result"]>(method, {});
  }

  reportUnsaved(): void {
    const unsaved: Unsaved = { uris: unsavedFiles(), focused: focusedFile() };
    if (!this.#client?.isRunning() || JSON.stringify(unsaved) === this.#reportedUnsaved) return;
    this.#reportedUnsaved = JSON.stringify(unsaved);
    this.#client
      .sendNotification("agentsmap/unsaved" satisfies keyof Protocol, unsaved)
      .catch((error) => this.log.appendLine(String(error)));
  }

  async #start(): Promise<void> {
    const command = await findBinary(this.extensionFolder, this.log);
    if (!command) return;
    await restoreUnsavedProse();

    // Not the workspace, the default: a relative `command` would then be a file of the project.
    const program = { command, args: ["lsp"], options: { cwd: this.extensionFolder } };
    const client = new LanguageClient("agentsmap", program, clientOptions(this.log));
    client.onNotification("agentsmap/status" satisfies keyof Protocol, (status: Status) =>
      this.#status.fire(status),
    );
    client.onRequest("agentsmap/editAndSave" satisfies keyof Protocol, editAndSave);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.#status.fire(STOPPED);
      // The list may have changed while the server started.
      this.#reportedUnsaved = undefined;
      this.reportUnsaved();
    });
    this.#client = client;
    await client.start();
  }

  /** Two clients at once would both register the server's commands. */
  #inTurn(change: () => Promise<void>): Promise<void> {
    this.#lastChange = this.#lastChange.then(change).catch((error) => {
      this.log.appendLine(String(error));
    });
    return this.#lastChange;
  }
}
