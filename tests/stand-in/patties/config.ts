import type { Plugin } from "./plugin.ts";

export interface PattiesConfigInput {
  target?: "bun" | "edge";
  appDir?: string;
  outDir?: string;
  plugins?: Plugin[];
  env?: { required?: string[]; public?: string[] };
  secrets?: string[];
  agentsMd?: { path?: string | string[] };
}

export const defineConfig = (config: PattiesConfigInput) => config;
