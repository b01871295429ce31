import type { Hono } from "hono";

enum Tool {
  Echo = "echo",
  Time = "time",
}

export function mountTools({ app, prefix }: { app: Hono; prefix: string }) {
  const tools = app.basePath(prefix);
  for (const name of [Tool.Echo, Tool.Time]) tools.post(`/${name}`, (c) => c.text(name));
}
