import type { Handler, Middleware } from "./middleware.ts";

export interface AgentsMdDocument {
  markdown: string;
}

export interface PluginServer {
  route(url: string, handlers: Record<string, Handler>): void;
  use(middleware: Middleware): void;
}

export interface Plugin {
  name: string;
  compat?: string;
  setup?(server: PluginServer): void | Promise<void>;
  hooks?: {
    onDevStart?(): void | Promise<void>;
    onAgentsMdGenerate?(document: AgentsMdDocument): AgentsMdDocument | Promise<AgentsMdDocument>;
  };
}

export const definePlugin = (plugin: Plugin) => plugin;
