import { index, layout, prefix, route } from "@react-router/dev/routes";
import { flatRoutes } from "@react-router/fs-routes";
import { remixRoutesOptionAdapter } from "@react-router/remix-routes-option-adapter";
import { flatRoutes as hybridRoutes } from "remix-flat-routes";

const legal = ["terms", "privacy"].map((name) => route(name, "listed/legal.tsx", { id: name }));

export default [
  index("listed/home.tsx"),
  layout("listed/shell.tsx", [
    ...prefix(":lang?/legal", legal),
    route("teams/:id", "listed/team.tsx", [route("export/*", "listed/export.ts")]),
  ]),
  ...(await flatRoutes({ rootDirectory: "flat" })),
  ...(await remixRoutesOptionAdapter((define) =>
    hybridRoutes("hybrid", define, { appDir: "src", ignoredRouteFiles: ["**/*.test.*"] }),
  )),
];
