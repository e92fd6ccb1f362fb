import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { calls } from "../../support/fixtures.ts";

export const node = (...args) => ({ command: process.execPath, args });
export const official = (name) =>
  resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
export const unruly = (...args) => node(resolve("test/features/mcp/unruly-server.mjs"), ...args);
export const use = (tool, args = {}) => calls("call_tool", { tool, args });
export const textResult = (words) => ({ content: [{ type: "text", text: words }] });
export const tool = (name, fields = {}) => ({ name, inputSchema: { type: "object" }, ...fields });

/** Serves on loopback until the test ends, and records each request. */
export async function listen(handle, tls?) {
  const requests = [];
  const server = tls ? createTlsServer(tls) : createServer();
  server.on("request", async (request, response) => {
    const { method, url, headers } = request;
    const seen = { method, url, headers, body: await text(request) };
    requests.push(seen);
    await handle(seen, response);
  });
  server.listen(0, "127.0.0.1");
  server.keepAliveTimeout = 120_000;
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const host = `127.0.0.1:${server.address().port}`;
  const origin = `${tls ? "https" : "http"}://${host}`;
  return { host, origin, url: `${origin}/mcp`, requests };
}

export function sendJson(response, body, status = 200, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(body));
}

/**
 * Answers as a server of revision 2025-11-25, with no SDK to keep it correct. Each of `methods`
 * returns a result, or answers by itself.
 */
export async function answerMcp({ method, body }, response, methods = {}) {
  if (method !== "POST") return response.writeHead(405).end();
  const message = JSON.parse(body);
  if (message.id === undefined) return response.writeHead(202).end();

  const handler = {
    initialize: () => initialized(),
    "tools/list": () => ({ tools: [tool("echo")] }),
    "tools/call": (params) => textResult(JSON.stringify(params.arguments)),
    ...methods,
  }[message.method];
  const reply = handler
    ? { result: await handler(message.params, response, message.id) }
    : { error: { code: -32601, message: "Method not found" } };
  if (response.headersSent) return;

  const headers = { "mcp-session-id": "one" };
  sendJson(response, { jsonrpc: "2.0", id: message.id, ...reply }, 200, headers);
}

export const initialized = (fields = {}) => ({
  protocolVersion: "2025-11-25",
  capabilities: { tools: { listChanged: true } },
  serverInfo: { name: "plain", version: "1" },
  ...fields,
});

export const serveMcp = (methods = {}) =>
  listen((request, response) => answerMcp(request, response, methods));

export const countOf = (server, method) =>
  server.requests.filter(({ body }) => body.includes(`"method":"${method}"`)).length;
