// How each real host is pointed at the mock, with its telemetry off, and asked a question.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

interface Host {
  configure(sandbox: Sandbox): void;
  /** What its user does after `setup`. */
  approve?(sandbox: Sandbox): Promise<void>;
  first: string[];
  second: string[];
}

/** Records the trust that `/hooks` would, with the hashes that Codex itself gives. */
async function trustHooks({ project, env }: Sandbox): Promise<void> {
  const server = Bun.spawn(["codex", "app-server"], { env, stdin: "pipe", stderr: "ignore" });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } });
  send({ id: 2, method: "hooks/list", params: { cwds: [project] } });
  let output = "";
  for await (const chunk of server.stdout) {
    output += Buffer.from(chunk).toString();
    if (/"id":2.*\n/.test(output)) break;
  }
  await server.stdin.end();
  await server.exited;
  const reply = output.split("\n").find((line) => line.includes('"id":2')) ?? "";
  for (const { key, currentHash } of JSON.parse(reply).result.data[0].hooks) {
    const state = `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`;
    appendFileSync(join(env.HOME, ".codex/config.toml"), state);
  }
}

export const HOSTS: Record<string, Host> = {
  codex: {
    configure(sandbox) {
      const config = `model = "mock"
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics = { enabled = false }
        model_providers.mock = { name = "mock", base_url = "${sandbox.model.url}" }
      `;
      sandbox.write("home/.codex/config.toml", config);
    },
    approve: trustHooks,
    first: ["exec", "one"],
    second: ["exec", "resume", "--last", "two"],
  },
  gemini: {
    configure(sandbox) {
      sandbox.write("home/.gemini/settings.json", {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      });
      sandbox.write("home/.gemini/trustedFolders.json", { [sandbox.project]: "TRUST_FOLDER" });
      sandbox.env.GEMINI_API_KEY = "mock";
      sandbox.env.GOOGLE_GEMINI_BASE_URL = sandbox.model.url;
    },
    // With no one to ask, it offers only the tools that are allowed beforehand.
    first: ["-m", "gemini-2.5-flash", "--allowed-tools", "mcp_agentsmap_find_route", "-p", "one"],
    second: ["-m", "gemini-2.5-flash", "--resume", "latest", "-p", "two"],
  },
  copilot: {
    configure(sandbox) {
      sandbox.write("home/.copilot/config.json", { trustedFolders: [sandbox.project] });
      sandbox.env.COPILOT_OFFLINE = "true";
      sandbox.env.COPILOT_PROVIDER_BASE_URL = sandbox.model.url;
      sandbox.env.COPILOT_MODEL = "mock";
    },
    first: ["-p", "one"],
    second: ["--continue", "-p", "two"],
  },
};
