import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export type Step = (response: ServerResponse, request: IncomingMessage) => void;

export const json =
  (body: unknown, status = 200): Step =>
  (response) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

export const problem = (status: number, code: string): Step =>
  json({ status, code, title: "", detail: `No: ${code}.` }, status);

export const hangUp: Step = (response) => response.destroy();

export const stream =
  (text: string, { cursor = 0, end = true } = {}): Step =>
  (response) => {
    response
      .writeHead(200, { "content-type": "text/event-stream", "chi-cursor": cursor })
      .write(`: hello\n\n${text}`);
    if (end) response.end();
  };

/** A server that plays one step for each request, for the faults that a real chi cannot be made to show on cue. */
export async function scriptedServer(...steps: Step[]) {
  const requests: Array<{ url: string; headers: IncomingMessage["headers"]; body: string }> = [];
  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const chunks: Buffer[] = [];
    for await (const chunk of request) chunks.push(chunk);
    requests.push({
      url: request.url ?? "",
      headers: request.headers,
      body: Buffer.concat(chunks).toString(),
    });
    (steps.shift() ?? problem(500, "script_ended"))(response, request);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
