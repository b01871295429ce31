import { createFileRoute } from "@tanstack/react-router";

export const Route = createFileRoute("/stale")({ component: () => null });
