import { writeFileSync } from "node:fs";
import mdx from "@astrojs/mdx";
import { defineConfig } from "astro/config";

const table = {
  name: "table",
  hooks: {
    "astro:routes:resolved": ({ routes }) => writeFileSync("routes.json", JSON.stringify(routes)),
  },
};

export default defineConfig({ base: "/shop/", srcDir: "./site", integrations: [mdx(), table] });
