import { defineAgent } from "patties/ai";

export default defineAgent({
  name: "support",
  model: "claude-haiku-4-5",
  systemPrompt: "Answer questions about an order. Ask for its id first.",
  tools: ["find_order"],
  triggers: ["POST /chat/support"],
});
