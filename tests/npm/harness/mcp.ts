// The official MCP client, connected to an app's own binary.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { type App, PLATFORM_PACKAGE } from "./app.ts";

export const BINARY = `node_modules/${PLATFORM_PACKAGE}/bin/agentsmap`;

export async function connect(app: App, folder = ".", variables: Record<string, string> = {}) {
  const client = new Client({ name: "tests", version: "1" });
  const env = app.environment(variables);
  const command = app.path(BINARY);
  await client.connect(
    new StdioClientTransport({ command, args: ["mcp", folder], cwd: app.root, env }),
  );
  async function call(name: string, input: Record<string, unknown> = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const [body = "", notes = ""] = (content as { text: string }[]).map((block) => block.text);
    return { body, notes, isError };
  }
  return { client, call, [Symbol.asyncDispose]: () => client.close() };
}

/** The JSON rows of a reply. */
export function rows({ body }: { body: string }) {
  return body.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
}
