import { createElement, type ReactNode } from "react";

export { createRenderer } from "./runtime.ts";

export interface IslandProps {
  name: string;
  props?: Record<string, unknown>;
  children?: ReactNode;
}

export const Island = ({ name, children }: IslandProps) =>
  createElement("div", { "data-island": name }, children);
