import { resolve } from "node:path";
import { Readable } from "node:stream";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { expect, onTestFinished } from "vitest";
import { CHI } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { results } from "../plugins/rig.ts";
import { createModernServer } from "./modern-tools.mjs";
import { listen, node, use } from "./rig.ts";

const MODERN_CALLS = () => [
  calls("find_tools", { query: "where" }),
  use("new/where", { region: "Oslo" }),
  use("new/primes"),
];
const MODERN_RESULTS = [
  { text: expect.stringContaining("Be modern.") },
  { text: "In Oslo." },
  { text: "Two primes.\n[2,3]" },
];

test("a stdio server of revision 2026-07-28 alone works, and can change its tools", async ({
  api,
  home,
  model,
}) => {
  home.configure({ mcpServers: { new: node(resolve("test/features/mcp/modern-server.mjs")) } });
  model.queue(...MODERN_CALLS(), use("new/grow"), use("new/grown"));
  const id = await api.create();
  await api.ask(id, "go");

  expect(await results(api, id)).toMatchObject([
    ...MODERN_RESULTS,
    { text: "Grew." },
    { text: "Here." },
  ]);
});

test("so does one over HTTP, which wants an argument as a header too", async ({
  api,
  home,
  model,
}) => {
  const handler = createMcpHandler(createModernServer, { legacy: "reject" });
  const web = await listen(async ({ method, headers, body }, response) => {
    const init = { method, headers, body: body || undefined };
    const answer = await handler.fetch(new Request(web.url, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    Readable.from(answer.body ?? []).pipe(response);
  });
  home.configure({ mcpServers: { new: { url: web.url } } });
  model.queue(...MODERN_CALLS());
  const id = await api.create();
  await api.ask(id, "go");

  expect(await results(api, id)).toMatchObject(MODERN_RESULTS);
  expect(web.requests.map(({ headers }) => headers["mcp-param-region"])).toContain("Oslo");
});

test("a server with the older SSE transport works", async ({ api, home, model }) => {
  let transport;
  const web = await listen(({ method, headers, body }, response) => {
    if (method === "POST") {
      response.writeHead(202).end();
      return transport.handleMessage(JSON.parse(body), { requestInfo: { headers } });
    }
    transport = new SSEServerTransport("/messages", response);
    return createEverything().server.connect(transport);
  });
  home.configure({ mcpServers: { old: { type: "sse", url: web.url } } });
  model.queue(use("old/echo", { message: "hi" }));
  const id = await api.create();
  await api.ask(id, "go");

  expect(await results(api, id)).toMatchObject([{ text: "Echo: hi" }]);
});

test("chi mcp serve answers a client of revision 2026-07-28 alone", async ({ home, model }) => {
  const versionNegotiation = { mode: { pin: "2026-07-28" } };
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation });
  const program = { ...node(CHI, "mcp", "serve", "--wait", "100"), env: home.env, cwd: home.dir };
  await client.connect(new StdioClientTransport(program));
  onTestFinished(() => client.close());
  model.queue("Hello.");

  const call = { name: "chi_start", arguments: { prompt: "Hi" } };
  const { content } = await client.callTool(call, { timeout: 100_000 });

  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect(client.getInstructions()).toContain("chi_start");
  expect(JSON.parse(content[0].text)).toMatchObject({ status: "done", answer: "Hello." });
});
