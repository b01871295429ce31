export * from "./config.ts";
export * from "./env.ts";
export * from "./middleware.ts";
export * from "./plugin.ts";
export { createRenderer, createRouter, startServer } from "./runtime.ts";
