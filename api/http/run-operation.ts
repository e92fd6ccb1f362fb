// Runs one operation of the contract, for a server or for a local command. Each request is
// authorized and validated here, so that a handler sees only good input.
import * as z from "zod";
import { LIMITS } from "../contract/limits.ts";
import { isSessionPath, type Operation } from "../contract/operation.ts";
import type { Api } from "../service/api.ts";
import { checkConfinedRequest, resolveSessionId } from "../service/confined/access.ts";
import { authorize } from "./authorize.ts";
import { parseJsonBody } from "./body.ts";
import type { AnyHandler, OperationRequest, Reply } from "./handler.ts";
import { createReceipt, parseFields, parseQuery } from "./input.ts";
import { checkStreamedBody } from "./streamed-body.ts";

const NO_FIELDS = z.strictObject({});
/** Room for a multipart form around a file of the largest size. */
const MULTIPART_OVERHEAD_BYTES = 64 * 1024;

/** Returns the handler's answer. What it throws, `createProblemReply` turns into one. */
export async function runOperation(
  api: Api,
  { operation, run }: AnyHandler,
  request: OperationRequest,
): Promise<Reply> {
  const { getHeader, setHeader, metrics } = request;
  const { tokenId, credential, ...by } = authorize(operation, request);
  const getAbortSignal = (): AbortSignal => request.watch(tokenId);

  const query = parseQuery(operation.query ?? NO_FIELDS, request.query);
  const body = await readBody(operation, request, getAbortSignal);

  const params = { ...request.params };
  const named = isSessionPath(operation.path) ? params.id : undefined;
  const sessionId = named === undefined ? undefined : resolveSessionId({ api, by }, named);
  if (sessionId !== undefined) params.id = sessionId;

  const json = operation.body ? body : undefined;
  checkConfinedRequest({ api, by }, operation.id, { sessionId, json });

  const key = operation.idempotent ? getHeader("idempotency-key") : undefined;
  const receipt = key ? createReceipt(key, [tokenId, operation.id, params], body) : undefined;

  const result = await run({
    api,
    by,
    credential,
    receipt,
    params,
    query,
    body,
    metrics,
    getHeader,
    setHeader,
    getAbortSignal,
  });
  return createReply(operation, result);
}

async function readBody(
  { method, body, upload, streamed }: Operation,
  request: OperationRequest,
  getAbortSignal: () => AbortSignal,
): Promise<unknown> {
  if (method === "get") return undefined;

  if (upload && streamed) {
    return checkStreamedBody(request.streamBody(getAbortSignal), upload, request.getHeader);
  }
  if (upload) return request.readBody(upload + MULTIPART_OVERHEAD_BYTES);

  const bytes = await request.readBody(LIMITS.json_body_bytes);
  return parseFields(body ?? NO_FIELDS, parseJsonBody(bytes));
}

function createReply({ status, content }: Operation, result: unknown): Reply {
  if (content && result instanceof Response) return { kind: "response", response: result };
  if (status === 204) return { kind: "text", status, headers: {}, text: null };

  const headers = { "content-type": "application/json" };
  return { kind: "text", status, headers, text: JSON.stringify(result) };
}
