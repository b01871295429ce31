import { defineTool } from "patties/ai";
import { z } from "zod";
import { orders } from "@/lib/orders.ts";

export default defineTool({
  name: "find_order",
  description: "Finds an order",
  input: z.object({ id: z.string(), placedAfter: z.coerce.date().optional() }),
  /** @returns The order, or null. */
  handler({ id, placedAfter = new Date(0) }) {
    const order = orders.get(id);
    return order && order.placedAt > placedAfter ? order : null;
  },
});
