import type { ZodType } from "zod";

export interface AgentConfig {
  name: string;
  model: string;
  systemPrompt?: string;
  tools?: string[];
  triggers?: string[];
}

export interface ToolConfig<Input, Output> {
  name: string;
  description: string;
  input: ZodType<Input>;
  handler(input: Input): Output | Promise<Output>;
}

export interface JobConfig {
  name: string;
  schedule: string;
  tz: string;
  handler(): void | Promise<void>;
}

export const defineAgent = (agent: AgentConfig) => agent;
export const defineTool = <Input, Output>(tool: ToolConfig<Input, Output>) => tool;
export const defineJob = (job: JobConfig) => job;
