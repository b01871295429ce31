import { createLazyFileRoute } from "@tanstack/react-router";

export const Route = createLazyFileRoute("/stale")({ component: () => null });
