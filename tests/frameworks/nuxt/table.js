// Prints the routes that Nuxt's own two scanners find in the working folder. Nuxt gives the files
// of `pages/` to unrouting, and `server/` to Nitro.

import { readdirSync } from "node:fs";
import { relative, resolve } from "node:path";
import { createNitro } from "nitropack";
import { buildTree, toVueRouter4 } from "unrouting";

const files = readdirSync("app/pages", { recursive: true })
  .map((it) => `app/pages/${it.replaceAll("\\", "/")}`)
  .filter((it) => /\.(vue|m?js|jsx|tsx?)$/.test(it));
const pages = toVueRouter4(buildTree(files, { roots: ["app/pages"], modes: ["client", "server"] }));

const nitro = await createNitro({ srcDir: resolve("server"), compatibilityDate: "2025-07-15" });
const handlers = nitro.scannedHandlers
  .filter((it) => !it.middleware)
  .map((it) => ({ ...it, handler: relative(".", it.handler).replaceAll("\\", "/") }));
await nitro.close();
console.log(JSON.stringify({ pages, handlers }));
