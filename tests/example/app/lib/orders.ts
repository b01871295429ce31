import type { OrderRequest } from "./schemas.ts";
import { findTea } from "./teas.ts";

export interface Order extends OrderRequest {
  id: string;
  placedAt: Date;
}

export const orders = new Map<string, Order>();

export function placeOrder(request: OrderRequest): Order | null {
  const tea = findTea(request.tea);
  if (!tea || tea.gramsInStock < request.grams) return null;
  tea.gramsInStock -= request.grams;
  const order = { ...request, id: crypto.randomUUID(), placedAt: new Date() };
  orders.set(order.id, order);
  return order;
}
