// What the server is told, and which of its commands VS Code does better itself.

import { type OutputChannel, workspace } from "vscode";
import { type LanguageClientOptions, RevealOutputChannelOn } from "vscode-languageclient/node";
import { peek } from "./peek.ts";
import type { Command, Options } from "./protocol.generated.ts";
import { askForTrust, mayEvaluate } from "./trust.ts";
import { unsavedFiles } from "./unsaved.ts";

const LANGUAGES = [
  "typescript",
  "typescriptreact",
  "javascript",
  "javascriptreact",
  "markdown",
  "json",
  "jsonc",
];

/** By name, as their language ids depend on the version and on other extensions. */
const PATTERNS = [
  "**/*.{svelte,astro,vue,prisma,mdc}",
  "**/*.{c,cc,cpp,cs,dart,ex,exs,go,h,hpp,java,kt,lua,php,py,rb,rs,scala,sh,swift,zig}",
  "**/.cursorrules",
  "**/.github/**/*.md",
  "**/.claude/**/*.md",
  "**/.env",
  "**/.env.*",
];

export function clientOptions(log: OutputChannel): LanguageClientOptions {
  return {
    documentSelector: [
      ...LANGUAGES.map((language) => ({ scheme: "file", language })),
      ...PATTERNS.map((pattern) => ({ scheme: "file", pattern })),
    ],
    initializationOptions: (): Partial<Options> => ({
      autoWrite: workspace.getConfiguration("agentsmap").get("autoWrite", true),
      evaluate: mayEvaluate(),
      inlayHints: false,
      optIn: true,
      statusNotifications: true,
      unsaved: unsavedFiles(),
    }),
    synchronize: { configurationSection: "agentsmap" },
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    middleware: {
      executeCommand(name, args, next) {
        switch (name as Command) {
          case "agentsmap.reveal":
            return args.length > 1 ? peek(args) : next(name, args);
          case "agentsmap.regenerate":
          case "agentsmap.trust":
            return workspace.isTrusted ? next(name, args) : askForTrust();
          default:
            return next(name, args);
        }
      },
    },
  };
}
