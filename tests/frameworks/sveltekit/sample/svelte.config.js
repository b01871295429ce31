import adapter from "./table.js";

const base = "/shop";

export default {
  kit: {
    adapter,
    paths: { base },
    files: { routes: "src/pages", lib: "src/shared" },
    alias: { "$handlers/*": "src/handlers/*" },
  },
};
