import { defineTool } from "patties/ai";
import { placeOrder } from "@/lib/orders.ts";
import { orderRequest } from "@/lib/schemas.ts";

export default defineTool({
  name: "place_order",
  description: "Orders one tea",
  input: orderRequest,
  /** @returns The new order, or null if the tea is sold out. */
  handler: (request) => placeOrder(request),
});
