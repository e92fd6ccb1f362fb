import createClient, { type Client } from "openapi-fetch";
import type { Connection } from "./connection.ts";
import type { paths } from "./schema.ts";

export type RawClient = Client<paths>;

/** openapi-fetch over the same address, headers and `fetch`. It neither retries nor throws a `ChiError`. */
export function rawClient({ baseUrl, headers, fetch }: Connection): RawClient {
  return createClient<paths>({
    baseUrl,
    headers,
    async fetch(request) {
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
    },
  });
}
