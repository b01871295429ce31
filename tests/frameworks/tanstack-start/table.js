// Has the router's own generator write `routeTree.gen.ts`, with the options of the sample's Vite
// config.

import { Generator, getConfig } from "@tanstack/router-generator";

const root = process.cwd();
const options = {
  routesDirectory: "site/pages",
  generatedRouteTree: "site/routeTree.gen.ts",
  routeFileIgnorePattern: "draft",
  disableLogging: true,
};
await new Generator({ config: getConfig(options, root), root }).run();
