// Runs the server's operations in this process, for a local command. There is no port and no token:
// whoever can read the store is its admin. It makes no Request or Response that it can do without,
// because Node takes a fifth of a command's time to load them.
import type { Env } from "../base/env.ts";
import { type Api, closeApi, createApi } from "../service/api.ts";
import { createNoRouteError, findRoutes } from "./find-route.ts";
import type { OperationRequest, Reply } from "./handler.ts";
import { createProblemReply } from "./problem.ts";
import { runOperation } from "./run-operation.ts";
import { limitSize, streamLocalBody } from "./streamed-body.ts";

export interface LocalRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: AsyncIterable<Uint8Array>;
  signal: AbortSignal;
}

export interface LocalApp {
  /** Never rejects: a failure is a reply with a problem document. */
  send(request: LocalRequest): Promise<Reply>;
  /** Ends the requests that last, and waits for those that upload a file. */
  close(): Promise<void>;
}

export function openLocal(env: Env): LocalApp {
  const api = createApi(env, "local");
  const closing = new AbortController();
  const uploads: Promise<Reply>[] = [];

  return {
    send(request) {
      const onUpload = (): void => void uploads.push(reply);
      const reply = serve(api, request, closing.signal, onUpload);
      return reply;
    },
    async close() {
      closing.abort();

      // One that was interrupted still has its temporary files to remove.
      await Promise.all(uploads);
      return closeApi(api);
    },
  };
}

async function serve(
  api: Api,
  { method, url, headers, body, signal }: LocalRequest,
  closing: AbortSignal,
  onUpload: () => void,
): Promise<Reply> {
  const { pathname, searchParams } = new URL(url);
  const headersByName = new Map(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const ownHeaders: Record<string, string> = {};

  const request: Omit<OperationRequest, "params"> = {
    query: Object.fromEntries(
      [...searchParams.keys()].map((name) => [name, searchParams.getAll(name)]),
    ),
    getHeader: (name) => headersByName.get(name),
    setHeader: (name, value) => Object.assign(ownHeaders, { [name]: value }),
    identify: () => ({ token: "local", tokenId: "local", scope: "admin" }),
    watch: () => AbortSignal.any([signal, closing]),
    readBody: (limit) => readWholeBody(body, limit),
    streamBody(getAbortSignal) {
      onUpload();
      return streamLocalBody(body, getAbortSignal());
    },
  };

  const reply = await runRoute(api, method, pathname, request).catch((error) =>
    createProblemReply(api.log, error),
  );
  if (reply.kind === "text") Object.assign(reply.headers, ownHeaders);
  return reply;
}

async function runRoute(
  api: Api,
  method: string,
  path: string,
  request: Omit<OperationRequest, "params">,
): Promise<Reply> {
  const match = findRoutes(path).find(({ route }) => route.method === method.toLowerCase());
  if (!match) throw createNoRouteError();

  const params = Object.fromEntries(
    Object.entries(match.params).map(([name, value]) => [name, decodeURIComponent(value)]),
  );
  return runOperation(api, await match.route.loadHandler(), { ...request, params });
}

async function readWholeBody(body: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of limitSize(body, limit)) chunks.push(chunk);
  return Buffer.concat(chunks);
}
