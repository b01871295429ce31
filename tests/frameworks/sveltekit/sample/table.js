import { writeFileSync } from "node:fs";

// An adapter that writes down the route table instead of a server.
export default {
  name: "table",
  adapt({ routes, config }) {
    const rows = routes.map(({ id, page, api }) => ({ id, page: page.methods, api: api.methods }));
    writeFileSync("table.json", JSON.stringify({ base: (config.paths ?? config.kit.paths).base, rows }));
  },
};
