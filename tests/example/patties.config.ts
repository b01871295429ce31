import { defineConfig } from "patties/config";
import { sitemap } from "./plugins/sitemap.ts";

export default defineConfig({
  plugins: [sitemap({ pages: ["/", "/teas"] })],
  env: {
    required: [
      "SHOP_URL",
      // The bearer token that staff send to change stock.
      "STAFF_TOKEN",
    ],
    public: [
      "PUBLIC_CURRENCY", // The ISO 4217 code that prices are shown in.
    ],
  },
  secrets: ["ANTHROPIC_API_KEY", "STAFF_TOKEN"],
});
