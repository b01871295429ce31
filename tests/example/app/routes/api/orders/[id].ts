import { orders } from "@/lib/orders.ts";
import { resource } from "@/lib/resource.ts";

export const { GET, DELETE } = resource(orders);
