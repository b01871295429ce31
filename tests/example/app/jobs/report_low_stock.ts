import { defineJob } from "patties/ai";
import { teas } from "@/lib/teas.ts";

export default defineJob({
  name: "report_low_stock",
  schedule: "0 7 * * 1-5",
  tz: "Europe/Amsterdam",
  handler() {
    for (const tea of teas.filter(({ gramsInStock }) => gramsInStock < 500)) {
      console.warn(`${tea.name} is down to ${tea.gramsInStock} g`);
    }
  },
});
