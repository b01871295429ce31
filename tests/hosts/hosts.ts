// How each real host is pointed at the mock, with its telemetry off, and asked a question.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "./model.ts";
import type { Sandbox } from "./sandbox.ts";

interface Host {
  configure(sandbox: Sandbox): void;
  /** What its user does after `setup`. */
  approve?(sandbox: Sandbox): Promise<void>;
  /** Where `setup` writes its hooks, from the sandbox. */
  hooksFile: string;
  program: string[];
  first: string[];
  second: string[];
  /** The arguments of a first prompt in which it may use `shell` and `create`. */
  working: string[];
  shell(command: string): Call;
  create(path: string, text: string): Call;
  /** The call that runs a subagent to its end, if the host has one and tells hooks of it. */
  delegate?(prompt: string): Call;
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

// The package's install script is not run, so its own wrapper finds the binary. Nothing on PATH is used.
const CLAUDE = join(import.meta.dir, "node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs");

export const HOSTS: Record<string, Host> = {
  "claude-code": {
    configure(sandbox) {
      sandbox.env.ANTHROPIC_BASE_URL = sandbox.model.url;
      sandbox.env.ANTHROPIC_AUTH_TOKEN = "mock";
      sandbox.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = "1";
    },
    hooksFile: "home/.claude/settings.json",
    program: ["node", CLAUDE],
    first: ["-p", "one"],
    second: ["--continue", "-p", "two"],
    working: ["-p", "one", "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write"],
    shell: (command) => ({ name: "Bash", input: { command } }),
    create: (path, content) => ({ name: "Write", input: { file_path: path, content } }),
    delegate(prompt) {
      const input = {
        subagent_type: "Explore",
        description: "Work",
        prompt,
        run_in_background: false,
      };
      return { name: "Agent", input };
    },
  },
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
    hooksFile: "home/.codex/hooks.json",
    program: ["codex"],
    first: ["exec", "one"],
    second: ["exec", "resume", "--last", "two"],
    working: ["exec", "--sandbox", "workspace-write", "one"],
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    create(path, text) {
      const lines = text.trimEnd().replaceAll(/^/gm, "+");
      const patch = `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch`;
      return this.shell(`apply_patch <<'END'\n${patch}\nEND`);
    },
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
    hooksFile: "home/.gemini/settings.json",
    program: ["gemini"],
    // With no one to ask, it offers only the tools that are allowed beforehand.
    first: ["-m", "gemini-2.5-flash", "--allowed-tools", "mcp_agentsmap_find_route", "-p", "one"],
    second: ["-m", "gemini-2.5-flash", "--resume", "latest", "-p", "two"],
    working: ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "one"],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    create: (path, content) => ({ name: "write_file", input: { file_path: path, content } }),
  },
  copilot: {
    configure(sandbox) {
      sandbox.write("home/.copilot/config.json", { trustedFolders: [sandbox.project] });
      sandbox.env.COPILOT_OFFLINE = "true";
      sandbox.env.COPILOT_PROVIDER_BASE_URL = sandbox.model.url;
      sandbox.env.COPILOT_MODEL = "mock";
    },
    hooksFile: "home/.copilot/hooks/agentsmap.json",
    program: ["copilot"],
    first: ["-p", "one"],
    second: ["--continue", "-p", "two"],
    working: ["--allow-all-tools", "-p", "one"],
    shell: (command) => ({ name: "bash", input: { command, description: "Work" } }),
    create: (path, text) => ({ name: "create", input: { path, file_text: text } }),
    delegate(prompt) {
      const input = {
        name: "work",
        agent_type: "explore",
        description: "Work",
        prompt,
        mode: "sync",
      };
      return { name: "task", input };
    },
  },
};
