// The status bar item: the state of the project that most needs attention.

import { posix } from "node:path";
import { commands, StatusBarAlignment, ThemeColor, Uri, window, workspace } from "vscode";
import type { ProjectStatus, State } from "./protocol.generated.ts";

interface Look {
  urgency: number;
  icon: string;
  prefix?: string;
  suffix: string;
  meaning: string;
  background?: string;
}

const LOOKS: Record<State, Look> = {
  off: {
    urgency: 1,
    icon: "add",
    prefix: "Set up ",
    suffix: "",
    meaning:
      "Click to add a map of the app, and keep it up to date. That may run the app's config, agents, tools and jobs.",
  },
  current: { urgency: 0, icon: "check", suffix: "", meaning: "Up to date." },
  untrusted: {
    urgency: 2,
    icon: "shield",
    suffix: " untrusted",
    meaning: "Not trusted: no code runs, and nothing is written.",
  },
  stale: {
    urgency: 3,
    icon: "warning",
    suffix: " stale",
    meaning: "Stale. Click to regenerate it.",
    background: "statusBarItem.warningBackground",
  },
  working: { urgency: 4, icon: "sync~spin", suffix: "", meaning: "Running the app's modules." },
  blocked: {
    urgency: 5,
    icon: "error",
    suffix: " blocked",
    meaning: "Cannot be written.",
    background: "statusBarItem.errorBackground",
  },
};

export class StatusBar {
  readonly #item = window.createStatusBarItem("status", StatusBarAlignment.Left);

  show(projects: ProjectStatus[]): void {
    const [worst] = projects.toSorted((a, b) => LOOKS[b.state].urgency - LOOKS[a.state].urgency);
    if (!worst) {
      this.#item.hide();
      return;
    }
    const { icon, prefix = "", suffix, background } = LOOKS[worst.state];
    const file = worst.target ? posix.basename(Uri.parse(worst.target).path) : "AGENTS.md";
    this.#item.name = "agentsmap";
    this.#item.text = `$(${icon}) ${prefix}${file}${suffix}`;
    this.#item.tooltip = projects.map(describe).join("\n");
    this.#item.backgroundColor = background ? new ThemeColor(background) : undefined;
    this.#item.command = onClick(worst);
    this.#item.show();
  }

  dispose(): void {
    this.#item.dispose();
  }
}

function describe({ uri, target, state, message }: ProjectStatus): string {
  const name = workspace.asRelativePath(Uri.parse(target ?? uri));
  return message?.includes(name) ? message : `${name}: ${message ?? LOOKS[state].meaning}`;
}

/** Not every cause is a finding, so the Problems panel may lack it. */
export async function explainBlocked(project: ProjectStatus): Promise<void> {
  const choice = await window.showErrorMessage(describe(project), "Try Again");
  if (choice) await commands.executeCommand("agentsmap.regenerate", project.uri);
}

function onClick(project: ProjectStatus) {
  const { uri, target, state } = project;
  if (state === "blocked") {
    return { title: "Explain", command: "agentsmap.explainBlocked", arguments: [project] };
  }
  if (state === "stale" || state === "untrusted" || state === "off") {
    return { title: "Regenerate", command: "agentsmap.regenerate", arguments: [uri] };
  }
  if (state === "current" && target) {
    return { title: "Open", command: "vscode.open", arguments: [Uri.parse(target)] };
  }
  return "agentsmap.showLogs";
}
