import { createFileRoute } from "@tanstack/react-router";

export const Route = createFileRoute("/stale")({
  server: { handlers: { GET: () => new Response() } },
});
