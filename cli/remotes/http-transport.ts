import type { ClientRequest, IncomingMessage } from "node:http";
import type { Fetch, FetchInit, FetchResponse, UploadFetch } from "chi-sdk";
import { Failure } from "../failure.ts";
import { readTextFile } from "../io/user-file.ts";
import { type Env, findProxyUnlessLocal } from "../local.ts";
import { createProxyTransport } from "./proxy-transport.ts";
import { type Remote, type Transport, toChunks } from "./remote.ts";

const CONNECT_SECONDS = 10;

const PEM_START = "-----BEGIN CERTIFICATE-----";

/**
 * Returns a kept-alive connection to a remote. It uses node:http(s), because loading Node's own
 * `fetch` would take longer than a whole command.
 */
export async function createHttpTransport(remote: Remote, env: Env = {}): Promise<Transport> {
  const proxy = findProxyUnlessLocal(remote.url, env);
  if (proxy) return createProxyTransport(proxy, readCertificates(remote));

  const isSecure = remote.url.startsWith("https:");
  const http = isSecure ? await import("node:https") : await import("node:http");
  const agent = new http.Agent({ keepAlive: true, noDelay: true, ca: readCertificates(remote) });

  const send = (
    url: string,
    { method, headers, signal }: Omit<FetchInit, "body">,
    writeBody: (request: ClientRequest) => Promise<void>,
  ): Promise<FetchResponse> =>
    new Promise((resolve, reject) => {
      const request = http.request(url, { method, headers, agent, signal });
      limitConnectTime(request);

      request.on("response", (message) => resolve(toFetchResponse(message)));
      request.on("error", reject);
      writeBody(request).catch(reject);
    });

  const fetch: Fetch = (url, init) =>
    send(url, init, async (request) => void request.end(init.body));

  const uploadFetch: UploadFetch = async (url, init) => {
    const { pipeline } = await import("node:stream/promises");
    return send(url, init, (request) => pipeline(toChunks(init.body), request));
  };

  return { fetch, uploadFetch, close: async () => agent.destroy() };
}

function readCertificates({ name, ca }: Remote): string | undefined {
  if (ca === undefined) return undefined;

  const pem = readTextFile(ca, `the CA file of the remote ${name}`);
  if (pem.includes(PEM_START)) return pem;
  throw new Failure(`${ca} holds no PEM certificate. It should have a line "${PEM_START}".`);
}

function limitConnectTime(request: ClientRequest): void {
  request.once("socket", (socket) => {
    if (!socket.connecting) return;

    const timer = setTimeout(() => {
      request.destroy(new Error(`no connection in ${CONNECT_SECONDS} s`));
    }, CONNECT_SECONDS * 1000);

    socket.once("connect", () => clearTimeout(timer));
    socket.once("close", () => clearTimeout(timer));
  });
}

function toFetchResponse(message: IncomingMessage): FetchResponse {
  return {
    status: message.statusCode ?? 0,
    headers: { get: (name) => message.headers[name.toLowerCase()]?.toString() ?? null },
    text: async () => (await readBody(message)).toString(),
    arrayBuffer: async () => new Uint8Array(await readBody(message)).buffer,
    body: {
      getReader() {
        const chunks = message[Symbol.asyncIterator]();
        return { read: () => chunks.next(), cancel: async () => void message.destroy() };
      },
    },
  };
}

function readBody(message: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    message.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
    message.on("end", () => resolve(Buffer.concat(chunks)));
  });
}
