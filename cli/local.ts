// The one place where the command line reaches into the server's code.
import type { FetchInit, FetchResponse, UploadInit } from "chi-sdk";
import type { Env } from "../api/base/env.ts";
import type { Reply } from "../api/http/handler.ts";
import { type Transport, toChunks } from "./remotes/remote.ts";

export type { Env } from "../api/base/env.ts";
export { errnoOf, ignoreMissing, messageOf } from "../api/base/errors.ts";
export { findProxyUnlessLocal } from "../api/base/find-proxy.ts";
export { isObject } from "../api/base/json.ts";
export { formatShellCommand } from "../api/base/shell-command.ts";
export { decodeHandWrittenText, decodeText } from "../api/base/text-file.ts";
export { fromHome, pathsFor } from "../api/config/paths.ts";
export { LIMITS } from "../api/contract/limits.ts";
export { findRepository } from "../api/workspace/repository.ts";

export const loadServer = () => import("../api/http/serve.ts");
export const loadBootstrap = () => import("../api/models/bootstrap/bootstrap.ts");
export const loadBundles = () => import("../api/bundles/bundles.ts");
export const loadDoctor = () => import("../api/service/doctor.ts");
export const loadJsonSchema = () => import("../api/features/context/json-schema.ts");
export const loadGemSessions = () => import("../api/gem/sessions/folder.ts");
export const loadGit = () => import("../api/workspace/git.ts");
export const loadProxyAgent = () => import("../api/base/proxy-agent.ts");
export const loadTextRewrite = () => import("../api/base/text-rewrite.ts");
export const loadTokens = () => import("../api/store/tokens.ts");
export const loadWorktrees = () => import("../api/workspace/worktrees/record.ts");
export const loadConfinedTokens = () => import("../api/service/confined/create-token.ts");
export const loadUpdateFile = () => import("../api/store/durable.ts");

/** The server's own routes, in this process. `warm` is for a command that will need a worker. */
export async function openLocal(env: Env, warm: boolean): Promise<Transport> {
  const worker = warm
    ? await (await import("../api/worker/head-start.ts")).headStart(env)
    : undefined;
  const app = (await import("../api/http/local.ts")).openLocal(env);

  const fetch = async (url: string, init: FetchInit | UploadInit): Promise<FetchResponse> => {
    const { body = "" } = init;
    const chunks = toChunks(typeof body === "string" ? Buffer.from(body) : body);
    return toFetchResponse(await app.send({ ...init, url, body: chunks }));
  };
  const close = async (): Promise<void> => {
    // A worker that is still starting could not be found by the next command.
    await worker?.ready;
    await app.close();
  };
  return { fetch, uploadFetch: fetch, close };
}

function toFetchResponse(reply: Reply): FetchResponse {
  if (reply.kind === "response") return reply.response;

  const text = reply.text ?? "";
  return {
    status: reply.status,
    headers: { get: (name) => reply.headers[name.toLowerCase()] ?? null },
    get body() {
      return new Blob([text]).stream();
    },
    text: async () => text,
    arrayBuffer: async () => new TextEncoder().encode(text).buffer,
  };
}
