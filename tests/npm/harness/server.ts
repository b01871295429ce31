/** The `app/server.ts` of Patties' own template, without its types. */
export const TEMPLATE_SERVER = `
  import { setupDevClient } from "patties/dev";
  import { createRenderer } from "patties/render";
  import { createRouter } from "patties/router";
  import { startServer } from "patties/server";

  export default async function start(opts) {
    const devClient = await setupDevClient({ appDir: opts.appDir });
    const renderer = createRenderer({ manifest: devClient.manifest, dev: true });
    const router = await createRouter({ appDir: opts.appDir, renderer });

    startServer({
      port: opts.port,
      hostname: opts.host,
      dev: true,
      devServer: opts.devServer,
      routes: { ...devClient.routes, ...router.routes },
      fallback: router.fallback,
    });
  }`;
