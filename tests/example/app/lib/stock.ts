import type { Handler } from "patties/middleware";
import { z } from "zod";
import { findTea } from "./teas.ts";

export const PUT: Handler = async (request, context) => {
  const tea = findTea(context.params.slug);
  if (!tea) return new Response(null, { status: 404 });
  const grams = z
    .int()
    .min(0)
    .safeParse(await request.json());
  if (!grams.success) return context.json(grams.error.issues, { status: 400 });
  tea.gramsInStock = grams.data;
  return context.json(tea);
};
