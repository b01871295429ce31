import { z } from "zod";

export const teaKind = z.enum(["black", "green", "oolong"]);

export const orderRequest = z.object({
  tea: z.string().describe("The tea's slug"),
  grams: z.int().min(50).default(100),
});

export type TeaKind = z.infer<typeof teaKind>;
export type OrderRequest = z.infer<typeof orderRequest>;
