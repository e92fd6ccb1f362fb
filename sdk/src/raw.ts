import createClient, { type Client } from "openapi-fetch";
import type { Connection } from "./connection.ts";
import type { Fetch } from "./fetch.ts";
import type { paths } from "./schema.ts";

/** The openapi-fetch client for chi's routes. */
export type RawClient = Client<paths>;

/**
 * Returns a client with the connection's address, headers and `fetch`. It neither retries nor
 * throws a `ChiError`.
 */
export function createRawClient({ baseUrl, headers, fetch }: Connection): RawClient {
  return createClient<paths>({ baseUrl, headers, fetch: (request) => sendRequest(fetch, request) });
}

/** Adapts the SDK's `Fetch` to openapi-fetch, which deals in `Request` and `Response`. */
async function sendRequest(fetch: Fetch, request: Request): Promise<Response> {
  const body = new Uint8Array(await request.arrayBuffer());
  const response = await fetch(request.url, {
    method: request.method,
    headers: Object.fromEntries(request.headers),
    body: body.length > 0 ? body : undefined,
    signal: request.signal,
  });
  if (response instanceof Response) return response;

  const bytes = await response.arrayBuffer();
  return new Response(bytes.byteLength > 0 ? bytes : null, {
    status: response.status,
    headers: { "content-type": response.headers.get("content-type") ?? "" },
  });
}
