// Requests go straight to undici's dispatchers. Its `fetch` and streams would cost each step more
// time, and each worker more memory.

import type { Dispatcher } from "undici";
import Agent from "undici/lib/dispatcher/agent.js";
import { errnoOf, messageOf } from "../../base/errors.ts";
import { HostError } from "../errors.ts";

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  /** With a body, the request is a POST. */
  body?: Buffer;
  signal: AbortSignal;
  proxy?: string;
  connectMs: number;
  /** The longest silence, before the headers or within the body. */
  silenceMs: number;
}

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** An error that either method throws ends the request, which rejects with it. */
export interface ResponseHandler {
  onStart(status: number, headers: ResponseHeaders): void;
  onData(chunk: Buffer): void;
}

let lastSplit: { url: string; parts: { origin: string; path: string } } | undefined;

/** Sends requests, and keeps their connections open until it is closed. */
export class HttpClient {
  private readonly dispatchers = new Map<string, Promise<Dispatcher>>();

  /**
   * Resolves at the end of the response. Rejects with a HostError when the network fails, and at
   * once with the signal's reason when that aborts.
   */
  async send(request: HttpRequest, handler: ResponseHandler): Promise<void> {
    const key = `${request.connectMs} ${request.proxy}`;
    const dispatcher = this.dispatchers.get(key) ?? createDispatcher(request);
    this.dispatchers.set(key, dispatcher);

    return dispatch(await dispatcher, request, handler);
  }

  async close(): Promise<void> {
    // A dispatcher that could not be made has already failed its request.
    const dispatchers = [...this.dispatchers.values()];
    await Promise.allSettled(dispatchers.map(async (dispatcher) => (await dispatcher).destroy()));
  }
}

async function createDispatcher(request: HttpRequest): Promise<Dispatcher> {
  const { proxy, connectMs } = request;
  // `localhost` may name an IPv6 address first, while the server listens on IPv4 alone.
  if (!proxy) return new Agent({ connect: { timeout: connectMs, autoSelectFamily: true } });

  const { createProxyAgent } = await import("../../base/proxy-agent.ts");
  try {
    return createProxyAgent(proxy, { connectMs });
  } catch (error) {
    throw toHostError(error, request);
  }
}

function dispatch(
  dispatcher: Dispatcher,
  request: HttpRequest,
  handler: ResponseHandler,
): Promise<void> {
  const { signal } = request;

  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    let controller: Dispatcher.DispatchController | undefined;

    function stop(error: unknown): void {
      signal.removeEventListener("abort", onAbort);
      reject(error);
      controller?.abort(new Error("The request was stopped."));
    }

    function onAbort(): void {
      stop(signal.reason);
    }

    function stopIfThrows(callHandler: () => void): void {
      try {
        callHandler();
      } catch (error) {
        stop(error);
      }
    }

    signal.addEventListener("abort", onAbort);
    dispatcher.dispatch(toDispatchOptions(request), {
      onRequestStart(started) {
        controller = started;
        if (signal.aborted) onAbort();
      },
      onResponseStart(_, status, headers) {
        if (status >= 200) stopIfThrows(() => handler.onStart(status, headers));
      },
      onResponseData(_, chunk) {
        stopIfThrows(() => handler.onData(chunk));
      },
      onResponseEnd() {
        signal.removeEventListener("abort", onAbort);
        resolve();
      },
      onResponseError(_, error) {
        signal.removeEventListener("abort", onAbort);
        reject(toHostError(error, request));
      },
    });
  });
}

function toDispatchOptions({
  url,
  headers,
  body,
  silenceMs,
}: HttpRequest): Dispatcher.DispatchOptions {
  const { origin, path } = splitUrl(url);
  return {
    origin,
    path,
    method: body === undefined ? "GET" : "POST",
    headers,
    body,
    headersTimeout: silenceMs,
    bodyTimeout: silenceMs,
  };
}

/** Nearly every request goes where the last one went. */
function splitUrl(url: string): { origin: string; path: string } {
  if (lastSplit?.url !== url) {
    const { origin, pathname, search } = new URL(url);
    lastSplit = { url, parts: { origin, path: pathname + search } };
  }
  return lastSplit.parts;
}

function toHostError(error: unknown, { proxy }: HttpRequest): HostError {
  const code = errnoOf(error) ?? "NETWORK";
  return new HostError({ code, body: messageOf(error), proxied: proxy !== undefined });
}
