// A model on loopback that records each request. It makes the calls that a test has lined up, and
// then answers "Done.", in the shape that was asked for.

/** A call of one of the host's tools. */
export interface Call {
  name: string;
  input: object;
  /** The group that Codex has the tool in. */
  namespace?: string;
}

const DONE = "Done.";
const named = (call: Call) => ({ name: call.name, arguments: JSON.stringify(call.input) });

function events(all: Record<string, unknown>[], end = ""): Response {
  const name = (event: Record<string, unknown>) => (event.type ? `event: ${event.type}\n` : "");
  const body = all.map((it) => `${name(it)}data: ${JSON.stringify(it)}\n\n`).join("");
  return new Response(body + end, { headers: { "content-type": "text/event-stream" } });
}

function responses(id: string, call?: Call): Response {
  const content = [{ type: "output_text", text: DONE }];
  const item = call
    ? { type: "function_call", call_id: id, ...named(call), namespace: call.namespace }
    : { type: "message", role: "assistant", id, content };
  return events([
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ]);
}

function completions(id: string, isStreamed: boolean, call?: Call): Response {
  const called = call && named(call);
  const message = called
    ? { role: "assistant", tool_calls: [{ index: 0, id, type: "function", function: called }] }
    : { role: "assistant", content: DONE };
  const reason = call ? "tool_calls" : "stop";
  const choices = [
    { index: 0, [isStreamed ? "delta" : "message"]: message, finish_reason: reason },
  ];
  const answer = { id, model: "mock", created: 0, choices };
  return isStreamed ? events([answer], "data: [DONE]\n\n") : Response.json(answer);
}

function messages(id: string, call?: Call): Response {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id, type: "message", role: "assistant", model: "mock", content: [], usage };
  const block = call
    ? { type: "tool_use", id, name: call.name, input: {} }
    : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text: DONE };
  return events([
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

function generateContent(isStreamed: boolean, call?: Call): Response {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: DONE };
  const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
  return isStreamed ? events([{ candidates }]) : Response.json({ candidates });
}

export class Model {
  /** The bodies of the requests that offer tools, in the order of their arrival. */
  readonly requests: string[] = [];
  /** What it answers to the next such requests. */
  readonly calls: Call[] = [];
  readonly #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => {
      if (request.method !== "POST") return new Response(null, { status: 404 });
      return this.#reply(new URL(request.url).pathname, await request.text());
    },
  });

  #reply(path: string, body: string): Response {
    const { tools, stream } = JSON.parse(body);
    // A host also asks for such things as a title, and offers no tools then.
    const isOfAgent = tools?.length > 0;
    if (isOfAgent) this.requests.push(body);
    const call = isOfAgent ? this.calls.shift() : undefined;
    const id = `id_${crypto.randomUUID()}`;
    if (path.endsWith("/responses")) return responses(id, call);
    if (path.endsWith("/chat/completions")) return completions(id, stream === true, call);
    if (path.endsWith("/messages")) return messages(id, call);
    return generateContent(path.endsWith(":streamGenerateContent"), call);
  }

  get url(): string {
    return `http://127.0.0.1:${this.#server.port}`;
  }

  stop(): void {
    this.#server.stop(true);
  }
}
