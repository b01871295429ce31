import type { PattiesContext } from "patties/middleware";
import { teas } from "@/lib/teas.ts";

export function GET(_request: Request, context: PattiesContext) {
  const query = context.url.searchParams.get("q")?.toLowerCase() ?? "";
  return context.json(teas.filter((tea) => tea.slug.includes(query)));
}
