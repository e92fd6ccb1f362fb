import type { ClientRequest, IncomingMessage } from "node:http";
import type { Fetch, FetchResponse } from "chi-sdk";
import { Failure } from "./failure.ts";
import type { Remote } from "./remote.ts";
import { readTextFile } from "./user-file.ts";

export interface Transport {
  fetch: Fetch;
  close(): Promise<void>;
}

const CONNECT_SECONDS = 10;

function responseOf(message: IncomingMessage): FetchResponse {
  const bytes = (): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      message.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      message.on("end", () => resolve(Buffer.concat(chunks)));
    });
  return {
    status: message.statusCode ?? 0,
    headers: { get: (name) => message.headers[name.toLowerCase()]?.toString() ?? null },
    text: async () => (await bytes()).toString(),
    arrayBuffer: async () => new Uint8Array(await bytes()).buffer,
    body: {
      getReader() {
        const chunks = message[Symbol.asyncIterator]();
        return { read: () => chunks.next(), cancel: async () => void message.destroy() };
      },
    },
  };
}

function limitConnecting(request: ClientRequest): void {
  request.once("socket", (socket) => {
    if (!socket.connecting) return;
    const giveUp = (): void =>
      void request.destroy(new Error(`no connection in ${CONNECT_SECONDS} s`));
    const timer = setTimeout(giveUp, CONNECT_SECONDS * 1000);
    for (const event of ["connect", "close"]) socket.once(event, () => clearTimeout(timer));
  });
}

function certificatesOf({ name, ca }: Remote): string | undefined {
  if (ca === undefined) return undefined;
  const pem = readTextFile(ca, `the CA file of the remote ${name}`);
  if (pem.includes("-----BEGIN CERTIFICATE-----")) return pem;
  throw new Failure(
    `${ca} holds no PEM certificate. It should have a line "-----BEGIN CERTIFICATE-----".`,
  );
}

/** A kept-alive connection over node:http(s). Loading Node's own `fetch` would take longer than a whole command. */
export async function nodeTransport(remote: Remote): Promise<Transport> {
  // `require`, because a part has no `import()` of its own and node:https is only loaded when needed.
  const http: typeof import("node:https") = require(
    remote.url.startsWith("https:") ? "node:https" : "node:http",
  );
  const agent = new http.Agent({ keepAlive: true, noDelay: true, ca: certificatesOf(remote) });
  return {
    fetch: (url, { method, headers, body, signal }) =>
      new Promise((resolve, reject) => {
        const request = http.request(url, { method, headers, agent, signal }, (reply) =>
          resolve(responseOf(reply)),
        );
        limitConnecting(request);
        request.on("error", reject).end(body);
      }),
    close: async () => agent.destroy(),
  };
}
