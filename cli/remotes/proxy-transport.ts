import { Failure } from "../failure.ts";
import { loadProxyAgent, messageOf } from "../local.ts";
import { type Transport, toChunks } from "./remote.ts";

/** Returns a connection to a remote that goes through a proxy. `ca` is PEM text. */
export async function createProxyTransport(
  proxy: string,
  ca: string | undefined,
): Promise<Transport> {
  const client = await loadProxyAgent()
    .then(({ createProxyClient }) => createProxyClient(proxy, { ca }))
    .catch((error) => Promise.reject(new Failure(messageOf(error))));

  return {
    fetch: (url, init) => client.fetch(url, { ...init, redirect: "manual" }),

    uploadFetch(url, { body, ...init }) {
      // With any other `redirect`, fetch would keep a copy of all that it has sent.
      const streaming = {
        body: toStream(toChunks(body)),
        duplex: "half",
        redirect: "error",
      } as const;
      return client.fetch(url, { ...init, ...streaming });
    },

    close: client.close,
  };
}

function toStream(chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks.return(undefined)),
  });
}
