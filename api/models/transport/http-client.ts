import type { Dispatcher } from "undici";
import Agent from "undici/lib/dispatcher/agent.js";

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  /** With a body the request is a POST. */
  body?: string | Buffer;
  signal: AbortSignal;
  proxy?: string;
  connectMs: number;
  /** The longest silence, before the headers or within the body. */
  silenceMs: number;
}

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** An error thrown by either callback ends the request, which rejects with it. */
export interface Receiver {
  start(status: number, headers: ResponseHeaders): void;
  data(chunk: Buffer): void;
}

export interface HttpClient {
  /**
   * Resolves at the end of the response. Rejects at once, with its reason, when the signal aborts. A fault of the
   * network is the `cause` of an error named TransportError.
   */
  send(request: HttpRequest, receiver: Receiver): Promise<void>;
  close(): Promise<void>;
}

function transportError(cause: unknown): Error {
  return Object.assign(new Error("The request failed.", { cause }), { name: "TransportError" });
}

async function dispatcherFor({ proxy, connectMs }: HttpRequest): Promise<Dispatcher> {
  if (proxy) return (await import("./proxy-agent.ts")).proxyAgent(proxy, connectMs);
  // `localhost` may name an IPv6 address first while the server listens on IPv4 alone.
  return new Agent({ connect: { timeout: connectMs, autoSelectFamily: true } });
}

export function createHttpClient(): HttpClient {
  const dispatchers = new Map<string, Promise<Dispatcher>>();
  return {
    async send(request, receiver) {
      const key = `${request.connectMs} ${request.proxy}`;
      const dispatcher =
        dispatchers.get(key) ??
        dispatcherFor(request).catch((error) => Promise.reject(transportError(error)));
      dispatchers.set(key, dispatcher);
      return dispatch(await dispatcher, new URL(request.url), request, receiver);
    },
    async close() {
      // One that could not be made has already failed its request.
      await Promise.allSettled(
        [...dispatchers.values()].map(async (dispatcher) => (await dispatcher).destroy()),
      );
    },
  };
}

function dispatch(
  dispatcher: Dispatcher,
  url: URL,
  request: HttpRequest,
  receiver: Receiver,
): Promise<void> {
  const { signal } = request;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    let controller: Dispatcher.DispatchController | undefined;
    const fail = (error: unknown): void => {
      signal.removeEventListener("abort", abort);
      reject(error);
    };
    const stop = (error: unknown): void => {
      fail(error);
      controller?.abort(new Error("The request was stopped."));
    };
    const abort = (): void => stop(signal.reason);
    const guarded = (step: () => void): void => {
      try {
        step();
      } catch (error) {
        stop(error);
      }
    };
    signal.addEventListener("abort", abort);
    dispatcher.dispatch(
      {
        origin: url.origin,
        path: url.pathname + url.search,
        method: request.body === undefined ? "GET" : "POST",
        headers: request.headers,
        body: request.body,
        headersTimeout: request.silenceMs,
        bodyTimeout: request.silenceMs,
      },
      {
        onRequestStart(started) {
          controller = started;
          if (signal.aborted) abort();
        },
        onResponseStart: (_, status, headers) =>
          guarded(() => status >= 200 && receiver.start(status, headers)),
        onResponseData: (_, chunk) => guarded(() => receiver.data(chunk)),
        onResponseEnd() {
          signal.removeEventListener("abort", abort);
          resolve();
        },
        onResponseError: (_, error) => fail(transportError(error)),
      },
    );
  });
}
