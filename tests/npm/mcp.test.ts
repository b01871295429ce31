// `agentsmap mcp`, as a coding agent uses it.

import { afterEach, expect, test } from "bun:test";
import { App, tool } from "./harness/app.ts";
import { BINARY, connect, rows } from "./harness/mcp.ts";

const app = await App.install("npm");
const PAGE = "export default function Page() { return <p />; }";
const trust = (...flags: string[]) => app.run([app.path(BINARY), "trust", ...flags]);

afterEach(async () => {
  await trust("--revoke");
  app.remove("app/routes/teas", "app/tools/extra.ts", "ran");
});

test("each tool is read-only, and says where things go", async () => {
  await using mcp = await connect(app, "app/routes");
  const { tools } = await mcp.client.listTools();
  expect(tools.map((it) => it.annotations?.readOnlyHint)).toEqual(Array(5).fill(true));
  expect(JSON.stringify(tools)).not.toContain("$ref");
  const { body } = await mcp.call("where_to_add", { section: "tools" });
  expect(body).toStartWith("Tools: Add one as `app/tools/<name>.ts`");
});

test("find_route takes a URL in any form, and sees the disk as it is", async () => {
  await using mcp = await connect(app);
  const find = (url: string, method?: string) => mcp.call("find_route", { url, method });
  expect((await find("/teas/x")).body).toStartWith("No route");
  const file = "app/routes/teas/[slug].tsx";
  app.write({ [file]: PAGE });
  for (const url of [
    "/teas/thé vert",
    "teas/th%C3%A9%20vert?a=/b#c",
    "https://shop.example/teas/th%C3%A9%20vert/",
    "localhost:3000/teas/./thé%20vert",
  ]) {
    expect(rows(await find(url))).toEqual([
      { file, url: "/teas/:slug", kind: "page", methods: ["GET"], params: { slug: "thé vert" } },
    ]);
  }
  expect((await find("/teas/x/")).notes).toContain("without the trailing slash");
  expect((await find("/teas/x", "post")).notes).toContain("No route serves POST");
  app.remove(file);
  expect((await find("/teas/x")).body).toStartWith("No route");
});

test("bad arguments are errors that say why", async () => {
  await using mcp = await connect(app);
  for (const [name, input, cause] of [
    ["find_route", {}, "missing field `url`"],
    ["find_route", { url: " " }, "empty"],
    ["find_route", { url: "http://[" }, "neither a path"],
    ["find_route", { url: "é".repeat(9000) }, "shorter"],
    ["find_route", { url: "/", method: "BREW" }, "GET, POST"],
    ["list_items", { section: "pages" }, "`routes`"],
    ["list_findings", { offset: -1 }, "-1"],
  ] as const) {
    const { body, isError } = await mcp.call(name, input);
    expect([isError, body]).toEqual([true, expect.stringContaining(cause)]);
  }
  expect(await mcp.call("brew").catch(String)).toContain("find_route");
});

test("modules run only while the project is trusted, and nothing is written", async () => {
  const mark = `require("node:fs").writeFileSync(${JSON.stringify(app.path("ran"))}, "yes");`;
  app.write({ "app/tools/extra.ts": tool("extra") + mark });
  await using mcp = await connect(app);
  const describe = () => mcp.call("describe_item", { name: "extra" });
  const untrusted = await describe();
  expect([rows(untrusted)[0].input, app.read("ran")]).toEqual([null, ""]);
  expect(untrusted.notes).toContain("agentsmap trust");
  expect((await mcp.call("describe_item", { name: "/" })).notes).toBe("");

  await trust();
  expect(rows(await describe())[0].input.required).toEqual(["cups"]);
  app.write({ "app/tools/extra.ts": tool("extra").replace("cups", "pots") });
  const edited = await describe();
  expect([rows(edited)[0].input.required, edited.notes]).toEqual([["pots"], ""]);
  expect((await mcp.call("describe_item", { name: "extar" })).body).toContain("mean `extra`");

  await trust("--revoke");
  expect(await describe()).toEqual(untrusted);
  expect(app.read("AGENTS.md") + app.read("CLAUDE.md")).toBe("");
});

test("pages are bounded, and together hold every row", async () => {
  for (let n = 0; n < 120; n++) app.write({ [`app/routes/teas/${"x".repeat(n)}y.ts`]: "" });
  for (let n = 0; n < 120; n++) app.write({ [`app/routes/teas/p${n}.tsx`]: PAGE });
  await using mcp = await connect(app);
  for (const [name, input] of [
    ["list_items", { section: "routes", filter: "TEAS" }],
    ["list_findings", { filter: "bad-route-file" }],
  ] as const) {
    const lines = [];
    for (let offset: string | undefined = "0"; offset; ) {
      const page = await mcp.call(name, { ...input, offset: Number(offset) });
      expect(page.body.length).toBeLessThanOrEqual(6000);
      lines.push(...page.body.split("\n"));
      offset = page.notes.match(/offset (\d+)/)?.[1];
    }
    expect([lines.length, new Set(lines).size]).toEqual([120, 120]);
  }
});

test("without Bun it answers from the source", async () => {
  app.write({ "app/tools/extra.ts": tool("extra") });
  await trust();
  await using mcp = await connect(app, ".", { PATH: app.path("nowhere") });
  const reply = await mcp.call("describe_item", { name: "extra" });
  expect(rows(reply)[0].description).toBe("Makes tea");
  expect(reply.notes).toContain("Bun is needed");
});

test("without an app it says so, until there is one", async () => {
  app.write({ "other/.git/HEAD": "" });
  await using mcp = await connect(app, "other");
  expect((await mcp.call("list_items")).body).toStartWith("Found no app");
  expect((await mcp.call("list_findings")).body).toBe("No findings.");
  app.write({ "other/patties.config.ts": "export default {};", "other/app/routes/a.tsx": PAGE });
  expect((await mcp.call("list_items")).body).toBe("route /a (app/routes/a.tsx): GET");
});

test("it ends with its stdin, and takes a hanging module with it", async () => {
  const hang = `require("node:fs").writeFileSync(${JSON.stringify(app.path("ran"))}, "" + process.pid);
    for (;;);`;
  app.write({ "app/tools/extra.ts": hang });
  await trust();
  const server = Bun.spawn([app.path(BINARY), "mcp"], {
    cwd: app.root,
    env: app.environment(),
    stdin: "pipe",
  });
  const clientInfo = { name: "tests", version: "1" };
  const opening = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  for (const message of [
    { id: 1, method: "initialize", params: opening },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "list_items" } },
  ]) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
  await server.stdin.flush();
  while (!app.read("ran")) await Bun.sleep(20);
  await server.stdin.end();
  expect(await server.exited).toBe(0);
  const state = await Bun.$`ps -o stat= -p ${app.read("ran")}`.nothrow().text();
  expect(state.trim()).toMatch(/^(Z.*)?$/);
  expect((await app.run([app.path(BINARY), "mcp"])).status).toBe(0);
});
