export { default as buckets } from "./buckets.js";
export * from "./metrics.js";
