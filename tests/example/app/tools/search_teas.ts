import { defineTool } from "patties/ai";
import { z } from "zod";
import { teaKind } from "@/lib/schemas.ts";
import { type Tea, teas } from "@/lib/teas.ts";

export default defineTool({
  name: "search_teas",
  description: "Lists the teas on sale",
  input: z.object({ kind: teaKind.optional(), limit: z.int().min(1).default(5) }),
  handler: ({ kind, limit }): Tea[] =>
    teas.filter((tea) => !kind || tea.kind === kind).slice(0, limit),
});
