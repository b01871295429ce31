// The App Map view: apps, their sections, and items that jump to their source.

import { posix } from "node:path";
import {
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  type TreeItem,
  TreeItemCollapsibleState,
  Uri,
} from "vscode";
import type { AppOutline, OutlineItem, Section } from "./protocol.generated.ts";
import type { Server } from "./server.ts";

type Node = TreeItem & { children?: Node[] };

const ICONS: Partial<Record<Section, string>> = {
  routes: "globe",
  islands: "symbol-misc",
  agents: "hubot",
  tools: "tools",
  jobs: "watch",
  actions: "zap",
  middleware: "layers",
  env: "key",
  models: "database",
  rewrites: "arrow-right",
};

export class Outline implements TreeDataProvider<Node> {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  #revision: number | undefined;

  constructor(private readonly server: Server) {}

  update(revision: number): void {
    if (revision !== this.#revision) this.#changed.fire();
    this.#revision = revision;
  }

  async getChildren(parent?: Node): Promise<Node[] | undefined> {
    if (parent) return parent.children;
    const apps = (await this.server.list("agentsmap/outline")).map(appNode);
    return apps.length === 1 ? apps[0]?.children : apps;
  }

  getTreeItem(node: Node): TreeItem {
    return node;
  }
}

function appNode(app: AppOutline): Node {
  const sections = new Set(app.items.map((item) => item.section));
  return {
    id: app.uri,
    label: posix.basename(Uri.parse(app.uri).path),
    description: app.framework,
    collapsibleState: TreeItemCollapsibleState.Expanded,
    children: [...sections].map((section) => sectionNode(app, section)),
  };
}

function sectionNode(app: AppOutline, section: Section): Node {
  const items = app.items.filter((item) => item.section === section);
  const unlisted = items.filter((item) => item.isUnlisted).length;
  return {
    // A stable id keeps it open or closed across updates.
    id: `${app.uri}#${section}`,
    label: items[0]?.heading ?? section,
    description: unlisted > 0 ? `${items.length}, ${unlisted} not listed` : `${items.length}`,
    collapsibleState: TreeItemCollapsibleState.Collapsed,
    children: items.map(itemNode),
  };
}

function itemNode({ section, name, detail, uri, line, character, isUnlisted }: OutlineItem): Node {
  const selection = new Range(line, character, line, character);
  return {
    label: name,
    description: isUnlisted ? "not in AGENTS.md" : detail,
    tooltip: detail || name,
    iconPath: isUnlisted
      ? new ThemeIcon("warning", new ThemeColor("list.warningForeground"))
      : new ThemeIcon(ICONS[section] ?? "symbol-field"),
    command: { title: "Open", command: "vscode.open", arguments: [Uri.parse(uri), { selection }] },
  };
}
