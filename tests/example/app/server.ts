import { type DevServer, setupDevClient } from "patties/dev";
import { createRenderer } from "patties/render";
import { createRouter } from "patties/router";
import { startServer } from "patties/server";
import config from "../patties.config.ts";

interface Options {
  appDir: string;
  devServer: DevServer;
  host: string;
  port: number;
}

export default async function serve({ appDir, devServer, host, port }: Options) {
  const islands = await setupDevClient({ appDir });
  const { routes, fallback } = await createRouter({
    appDir,
    renderer: createRenderer({ dev: true, manifest: islands.manifest }),
    // Without this, no plugin's `setup` runs.
    plugins: config.plugins,
  });
  startServer({
    hostname: host,
    port,
    dev: true,
    devServer,
    fallback,
    routes: { ...islands.routes, ...routes },
  });
}
