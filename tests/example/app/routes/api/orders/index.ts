import type { Handler } from "patties/middleware";
import { placeOrder } from "@/lib/orders.ts";
import { orderRequest } from "@/lib/schemas.ts";

export const POST: Handler = async (request, context) => {
  const body = orderRequest.safeParse(await request.json());
  if (!body.success) return context.json(body.error.issues, { status: 400 });
  const order = placeOrder(body.data);
  return order
    ? context.json(order, { status: 201 })
    : context.json({ error: "Sold out." }, { status: 409 });
};
