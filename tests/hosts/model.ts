// A model on loopback that records each request, and answers "Done." in the shape that was asked for.

const events = (all: object[], end = ""): Response =>
  new Response(all.map((it) => `data: ${JSON.stringify(it)}\n\n`).join("") + end, {
    headers: { "content-type": "text/event-stream" },
  });

function reply(path: string, isStreamed: boolean): Response {
  if (path.endsWith("/responses")) {
    const content = [{ type: "output_text", text: "Done." }];
    const item = { type: "message", role: "assistant", id: "m", content };
    return events([
      { type: "response.created", response: { id: "r" } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: "r" } },
    ]);
  }
  if (path.endsWith("/chat/completions")) {
    const message = { role: "assistant", content: "Done." };
    const choices = [{ index: 0, message, delta: message, finish_reason: "stop" }];
    const answer = { id: "c", model: "mock", created: 0, choices };
    return isStreamed ? events([answer], "data: [DONE]\n\n") : Response.json(answer);
  }
  const content = { role: "model", parts: [{ text: "Done." }] };
  const answer = { candidates: [{ content, finishReason: "STOP" }] };
  return path.endsWith(":streamGenerateContent") ? events([answer]) : Response.json(answer);
}

export class Model {
  /** The bodies, in the order of their arrival. */
  readonly requests: string[] = [];
  readonly #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => {
      if (request.method !== "POST") return new Response(null, { status: 404 });
      const body = await request.text();
      this.requests.push(body);
      return reply(new URL(request.url).pathname, /"stream": ?true/.test(body));
    },
  });

  get url(): string {
    return `http://127.0.0.1:${this.#server.port}`;
  }

  stop(): void {
    this.#server.stop(true);
  }
}
