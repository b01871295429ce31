import { defineAgent } from "patties/ai";

export default defineAgent({
  name: "sommelier",
  model: "claude-sonnet-4-5",
  systemPrompt: "Help the customer choose a tea. Order only when they ask you to.",
  tools: ["search_teas", "place_order"],
  triggers: ["POST /chat/sommelier"],
});
