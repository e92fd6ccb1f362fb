import { ChiError, createResponseError, getRootCause } from "./chi-error.ts";
import {
  createUploadFetch,
  type Fetch,
  type FetchInit,
  type FetchResponse,
  type FileContent,
  type UploadFetch,
} from "./fetch.ts";
import { backOff, Outage } from "./retry.ts";
import type { Method, RouteInput, RoutePath, RouteResponse } from "./route-types.ts";
import { Watchdog } from "./watchdog.ts";

export interface ChiOptions {
  /** The server's address, with its path prefix if it has one. */
  baseUrl: string;
  token?: string;
  /** Act with another agent's rights, not the person's (`Chi-Actor: parent`). */
  parent?: boolean;
  headers?: Record<string, string>;
  fetch?: Fetch;
  /** Sends files as they are read. With a `fetch` of your own and not this, they are read whole. */
  uploadFetch?: UploadFetch;
  /** Seconds to keep retrying through an outage. It is 60 by default, and 0 never retries. */
  patience?: number;
}

export type ConnectionState = "connected" | "reconnecting";

export interface RequestOptions {
  signal?: AbortSignal;
  /** Act as another agent in this request. Nothing raises a client that is one already. */
  parent?: boolean;
  /** Overrides the client's. */
  patience?: number;
  /** Hears `reconnecting` and the cause when an outage begins, and `connected` when it ends. */
  onConnection?: (state: ConnectionState, error?: ChiError) => void;
}

export interface CallOptions extends RequestOptions {
  /** For the routes that take one. It makes the request safe to repeat, so it is retried. */
  idempotencyKey?: string;
  /** More headers for this request, such as `If-Match` or `Range`. */
  headers?: Record<string, string>;
}

/** The input of any route, without its types. */
export interface UntypedInput extends CallOptions {
  path?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

/** The longest that a healthy server is silent, beyond any wait that it was asked for. */
const SILENCE_SECONDS = { read: 20, write: 120 };

/** How long the server holds a wait that names no timeout. */
const DEFAULT_WAIT_SECONDS = 25;

/** A URL with a scheme, or a path alone, which in a page is an address too. */
const BASE_URL = /^([a-z][a-z\d+.-]*:\/\/|[./]|$)/i;

/** One server. It builds requests, reads responses and retries what is safe to repeat. */
export class Connection {
  readonly baseUrl: string;
  readonly headers: Record<string, string>;
  readonly fetch: Fetch;
  readonly patience: number;
  readonly #uploadFetch: UploadFetch;
  /** Whether chi itself, and not a proxy, has ever responded. */
  #hasResponded = false;

  constructor(options: ChiOptions) {
    const { baseUrl, token, parent, headers, fetch: customFetch, patience = 60 } = options;
    if (!BASE_URL.test(baseUrl.trim())) {
      const message = `The baseUrl "${baseUrl}" has no scheme. Add http:// or https:// before it.`;
      throw new ChiError("invalid_request", message);
    }

    this.baseUrl = baseUrl.replace(/\/+$/, "");
    this.patience = patience;

    const authorization = token ? { authorization: `Bearer ${token}` } : undefined;
    this.headers = { ...authorization, ...getActorHeaders(parent), ...headers };

    // Browsers refuse a `fetch` that is called as another object's method.
    this.fetch = (url, init) => (customFetch ?? fetch)(url, init);
    this.#uploadFetch = options.uploadFetch ?? createUploadFetch(customFetch);
  }

  /** Calls a route and returns its JSON or its bytes. What is safe to repeat is retried. */
  call<M extends Method, P extends RoutePath<M>>(
    method: M,
    route: P,
    input: RouteInput<M, P> & CallOptions,
  ): Promise<RouteResponse<M, P>>;
  call(method: Method, route: string, input: UntypedInput): Promise<unknown>;
  async call(method: Method, route: string, input: UntypedInput): Promise<unknown> {
    const url = this.buildUrl(route, input);
    const { headers, body } = await encodeRequest(input);

    // An upload takes as long as the link needs.
    const seconds = body instanceof Uint8Array ? Infinity : getTimeLimit(method, route, input);

    const attempt = async (): Promise<unknown> => {
      const watchdog = new Watchdog(input.signal);
      try {
        const init = { method: method.toUpperCase(), headers, body, signal: watchdog.signal };
        const response = await watchdog.watch(this.request(url, init), seconds);
        return await watchdog.watch(this.#readBody(response), SILENCE_SECONDS.write);
      } finally {
        watchdog.release();
      }
    };

    if (isRepeatable(method, route, input)) return this.retry(attempt, input);
    return this.retry(attempt, { signal: input.signal, patience: 0 });
  }

  /** Streams a file to a route, and returns its JSON. A stream is read once, so there is no retry. */
  upload<M extends Method, P extends RoutePath<M>>(
    method: M,
    route: P,
    input: Omit<RouteInput<M, P>, "body"> & CallOptions,
    body: FileContent,
  ): Promise<RouteResponse<M, P>>;
  upload(method: Method, route: string, input: UntypedInput, body: FileContent): Promise<unknown> {
    const url = this.buildUrl(route, input);
    const type = { "content-type": "application/octet-stream" };
    const headers = { ...this.headers, ...type, ...getRequestHeaders(input) };

    const attempt = async (): Promise<unknown> => {
      const watchdog = new Watchdog(input.signal);
      try {
        const init = { method: method.toUpperCase(), headers, body, signal: watchdog.signal };
        const response = await watchdog.watch(this.#uploadFetch(url, init), Infinity);
        const reading = this.#checkStatus(response).then(() => this.#readBody(response));
        return await watchdog.watch(reading, SILENCE_SECONDS.write);
      } catch (error) {
        // A refusal can come early, and the rest of the file is then not sent.
        watchdog.abort();
        throw error;
      } finally {
        watchdog.release();
      }
    };
    return this.retry(attempt, { signal: input.signal, patience: 0 });
  }

  /** Returns a route's URL, with its parameters filled in and escaped. */
  buildUrl(route: string, { path, query }: UntypedInput): string {
    const filled = route.replace(/\{(\w+)\}/g, (_, name: string) =>
      encodeSegment(name, path?.[name]),
    );

    const pairs: string[] = [];
    for (const [name, value] of Object.entries(query ?? {})) {
      if (value !== undefined) pairs.push(`${name}=${encodeURIComponent(value)}`);
    }

    const url = this.baseUrl + filled;
    return pairs.length > 0 ? `${url}?${pairs.join("&")}` : url;
  }

  /** Sends one request, and throws unless it succeeds. */
  async request(url: string, init: FetchInit): Promise<FetchResponse> {
    const headers = { ...this.headers, ...init.headers };
    return this.#checkStatus(await this.fetch(url, { ...init, headers }));
  }

  async #checkStatus(response: FetchResponse): Promise<FetchResponse> {
    if (response.status < 300) {
      this.#hasResponded = true;
      return response;
    }

    const error = createResponseError(this.baseUrl, response.status, await response.text());
    if (error.problem) this.#hasResponded = true;
    throw error;
  }

  /** Repeats `attempt` until it succeeds, is refused, or the outage has lasted too long. */
  async retry<T>(attempt: () => Promise<T>, options: RequestOptions): Promise<T> {
    const { signal, onConnection, patience = this.patience } = options;
    const outage = new Outage(patience);

    for (let failures = 0; ; failures++) {
      signal?.throwIfAborted();
      const startedAt = Date.now();

      let result: T;
      try {
        result = await attempt();
      } catch (cause) {
        signal?.throwIfAborted();

        const error = this.toChiError(cause);
        if (!outage.shouldRetry(error, startedAt, this.#hasResponded)) throw error;

        if (failures === 0) onConnection?.("reconnecting", error);
        await backOff(failures, signal);
        continue;
      }

      if (failures > 0) onConnection?.("connected");
      return result;
    }
  }

  /** Returns a `ChiError` as it is, and any other failure as `unreachable`. */
  toChiError(cause: unknown): ChiError {
    if (cause instanceof ChiError) return cause;

    const message = `Cannot reach chi at ${this.baseUrl} (${getRootCause(cause)}).`;
    return new ChiError("unreachable", message, { cause });
  }

  async #readBody(response: FetchResponse): Promise<unknown> {
    const isEmpty = response.status === 204;

    // chi sends no HTML here, so a page is read as JSON, fails and is reported.
    const isText = /json|html/.test(response.headers.get("content-type") ?? "");
    if (!isEmpty && !isText) return new Uint8Array(await response.arrayBuffer());

    // An empty body is read too, which frees its connection.
    const text = await response.text();
    if (isEmpty) return undefined;

    try {
      return JSON.parse(text);
    } catch {
      throw createResponseError(this.baseUrl, response.status, text);
    }
  }
}

/** Returns the header that lowers a request to another agent's rights, if `parent` is set. */
export function getActorHeaders(parent: boolean | undefined): Record<string, string> {
  return parent ? { "chi-actor": "parent" } : {};
}

/** Returns the headers that one call asks for. */
export function getRequestHeaders({ headers, parent }: CallOptions): Record<string, string> {
  return { ...headers, ...getActorHeaders(parent) };
}

function isRepeatable(method: Method, route: string, input: UntypedInput): boolean {
  return method === "get" || input.idempotencyKey !== undefined || route.endsWith("/wait/prepare");
}

/** Returns the seconds within which a response must start. */
function getTimeLimit(method: Method, route: string, { query }: UntypedInput): number {
  const defaultWait = route.endsWith("/wait") ? DEFAULT_WAIT_SECONDS : 0;
  const wait = Number(query?.wait ?? query?.timeout ?? defaultWait);

  return wait + (method === "get" ? SILENCE_SECONDS.read : SILENCE_SECONDS.write);
}

function encodeSegment(name: string, given: string | undefined): string {
  const value = given ?? "";

  // No escape keeps "", "." or ".." in a URL, so the request would reach another route.
  if (/^\.{0,2}$/.test(value)) {
    throw new ChiError("invalid_request", `"${value}" is not a valid ${name}.`);
  }
  return encodeURIComponent(value);
}

async function encodeRequest(input: UntypedInput): Promise<Pick<FetchInit, "headers" | "body">> {
  const { body, idempotencyKey } = input;

  const headers = getRequestHeaders(input);
  if (idempotencyKey !== undefined) headers["idempotency-key"] = idempotencyKey;
  if (body === undefined) return { headers };

  if (body instanceof Uint8Array || isBlob(body)) {
    const bytes = body instanceof Uint8Array ? body : await body.arrayBuffer();
    headers["content-type"] = "application/octet-stream";
    return { headers, body: new Uint8Array(bytes) };
  }

  headers["content-type"] = "application/json";
  return { headers, body: JSON.stringify(body) };
}

/** Avoids `instanceof`, because naming `Blob` makes Node load it. */
function isBlob(body: unknown): body is Blob {
  return body instanceof Object && "arrayBuffer" in body && typeof body.arrayBuffer === "function";
}
