import { defineMiddleware } from "patties/middleware";
import { definePlugin } from "patties/plugin";

/** Tells search engines not to index the API. */
const hideApiFromCrawlers = defineMiddleware(async (_request, context, next) => {
  const response = await next();
  if (context.url.pathname.startsWith("/api/")) response.headers.set("X-Robots-Tag", "noindex");
  return response;
});

export function sitemap({ pages }: { pages: string[] }) {
  return definePlugin({
    name: "sitemap",
    compat: "^0.1.0",
    setup(server) {
      server.use(hideApiFromCrawlers);
      server.route("/sitemap.txt", {
        GET: () =>
          new Response(pages.map((page) => new URL(page, process.env.SHOP_URL)).join("\n")),
      });
    },
    hooks: {
      onAgentsMdGenerate: ({ markdown }) => ({
        markdown: `${markdown.trimEnd()}\n\n## Sitemap\nList each public page in \`patties.config.ts\`.\n`,
      }),
    },
  });
}
