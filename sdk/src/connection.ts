import { ChiError, errorOfAnswer, rootCauseOf } from "./chi-error.ts";
import { backOff, secondsToRetry } from "./retry.ts";
import type { AnswerOf, InputOf, Method, PathOf } from "./route-types.ts";
import { Watchdog } from "./watchdog.ts";

export interface FetchInit {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array<ArrayBuffer>;
  signal: AbortSignal;
}

/** The part of a `Response` that the SDK uses. */
export interface FetchResponse {
  status: number;
  headers: { get(name: string): string | null };
  body: {
    getReader(): {
      read(): Promise<{ done?: boolean; value?: Uint8Array }>;
      cancel(): Promise<void>;
    };
  } | null;
  text(): Promise<string>;
  arrayBuffer(): Promise<ArrayBuffer>;
}

/** The standard `fetch` fits. So does a lighter one, which spares Node the cost of loading its own. */
export type Fetch = (url: string, init: FetchInit) => Promise<FetchResponse>;

export interface ChiOptions {
  /** The server's address, with its path prefix if it has one. */
  baseUrl: string;
  token?: string;
  /** Act with another agent's rights, not the person's (`Chi-Actor: parent`). */
  parent?: boolean;
  headers?: Record<string, string>;
  fetch?: Fetch;
  /** Seconds to keep retrying while a server that was up is away. 60 by default; 0 never retries. */
  patience?: number;
}

export type ConnectionState = "connected" | "reconnecting";

export interface RequestOptions {
  signal?: AbortSignal;
  /** Act as another agent in this request. Nothing raises a client that is one already. */
  parent?: boolean;
  /** Overrides the client's. */
  patience?: number;
  /** Called with `reconnecting` and the cause when an outage begins, and with `connected` when it ends. */
  onConnection?: (state: ConnectionState, error?: ChiError) => void;
}

export interface CallOptions extends RequestOptions {
  /** For the routes that take one. It makes the request safe to repeat, so it is retried. */
  idempotencyKey?: string;
}

export interface RouteInput extends CallOptions {
  path?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

/** The longest that a healthy server is silent, beyond any wait that it was asked for. */
const ANSWER_SECONDS = { read: 20, write: 120 };

/** One server: builds requests, reads answers and retries what is safe to repeat. */
export class Connection {
  readonly baseUrl: string;
  readonly headers: Record<string, string>;
  readonly fetch: Fetch;
  readonly patience: number;
  #reached = false;

  constructor({ baseUrl, token, parent, headers, fetch: given, patience = 60 }: ChiOptions) {
    // In a page, a path alone is an address too.
    if (!/^([a-z][a-z\d+.-]*:\/\/|[./]|$)/i.test(baseUrl.trim())) {
      throw new ChiError(
        "invalid_request",
        `The baseUrl "${baseUrl}" has no scheme. Add http:// or https:// before it.`,
      );
    }
    this.baseUrl = baseUrl.replace(/\/+$/, "");
    this.headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(parent && { "chi-actor": "parent" }),
      ...headers,
    };
    // Browsers refuse a `fetch` that is called as another object's method.
    this.fetch = (url, init) => (given ?? fetch)(url, init);
    this.patience = patience;
  }

  urlOf(route: string, { path, query }: RouteInput): string {
    const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = path?.[name] ?? "";
      // No escape keeps these in a URL, so the request would reach another route.
      if (/^\.{0,2}$/.test(value))
        throw new ChiError("invalid_request", `"${value}" is not a valid ${name}.`);
      return encodeURIComponent(value);
    });
    const pairs = Object.entries(query ?? {}).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${encodeURIComponent(value)}`,
    );
    return `${this.baseUrl}${filled}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
  }

  /** Sends one request, and throws unless it succeeds. */
  async open(url: string, init: FetchInit): Promise<FetchResponse> {
    const response = await this.fetch(url, {
      ...init,
      headers: { ...this.headers, ...init.headers },
    });
    const error =
      response.status < 300
        ? undefined
        : errorOfAnswer(this.baseUrl, response.status, await response.text());
    this.#reached ||= !error || error.problem !== undefined;
    if (error) throw error;
    return response;
  }

  errorOf(cause: unknown): ChiError {
    if (cause instanceof ChiError) return cause;
    return new ChiError(
      "unreachable",
      `Cannot reach chi at ${this.baseUrl} (${rootCauseOf(cause)}).`,
      { cause },
    );
  }

  /** Repeats `attempt` through an outage. */
  async persist<T>(attempt: () => Promise<T>, options: RequestOptions): Promise<T> {
    const { signal, onConnection, patience = this.patience } = options;
    let since: number | undefined;
    let unavailableSince: number | undefined;
    let longest = 0;
    for (let failures = 0; ; failures++) {
      signal?.throwIfAborted();
      const began = Date.now();
      const tried = await attempt().then(
        (value) => ({ value }),
        (cause: unknown) => this.errorOf(cause),
      );
      if ("value" in tried) {
        if (failures > 0) onConnection?.("connected");
        return tried.value;
      }
      signal?.throwIfAborted();
      const seconds = secondsToRetry(tried, this.#reached, patience);
      // After a broken connection, the refused ones that follow belong to the same outage.
      longest = tried.code === "unreachable" ? Math.max(longest, seconds) : seconds;
      since ??= longest < 1 ? began : Date.now();
      // A server that has just come back gets its few seconds, however long it was away.
      if (tried.code === "unavailable") unavailableSince ??= Date.now();
      const from = (tried.code === "unavailable" && unavailableSince) || since;
      if (Date.now() >= Math.min(from + longest * 1000, since + patience * 1000)) throw tried;
      if (failures === 0) onConnection?.("reconnecting", tried);
      await backOff(failures, signal);
    }
  }

  call<M extends Method, P extends PathOf<M>>(
    method: M,
    route: P,
    input: InputOf<M, P> & CallOptions,
  ): Promise<AnswerOf<M, P>>;
  call(method: Method, route: string, input: RouteInput): Promise<unknown>;
  async call(method: Method, route: string, input: RouteInput): Promise<unknown> {
    const url = this.urlOf(route, input);
    const { headers, body } = await encode(input);
    const waits = Number(
      input.query?.wait ?? input.query?.timeout ?? (route.endsWith("/wait") ? 25 : 0),
    );
    const allowed =
      body instanceof Uint8Array
        ? Infinity
        : waits + ANSWER_SECONDS[method === "get" ? "read" : "write"];
    const attempt = async (): Promise<unknown> => {
      const watchdog = new Watchdog(input.signal);
      try {
        const init = { method: method.toUpperCase(), headers, body, signal: watchdog.signal };
        const response = await watchdog.watch(this.open(url, init), allowed);
        return await watchdog.watch(this.#decode(response), ANSWER_SECONDS.write);
      } finally {
        watchdog.release();
      }
    };
    const repeatable =
      method === "get" || input.idempotencyKey !== undefined || route.endsWith("/wait/prepare");
    return this.persist(attempt, repeatable ? input : { signal: input.signal, patience: 0 });
  }

  async #decode(response: FetchResponse): Promise<unknown> {
    const type = response.headers.get("content-type") ?? "";
    if (response.status !== 204 && !/json|html/.test(type))
      return new Uint8Array(await response.arrayBuffer());
    const text = await response.text();
    try {
      return response.status === 204 ? undefined : JSON.parse(text);
    } catch {
      throw errorOfAnswer(this.baseUrl, response.status, text);
    }
  }
}

async function encode({
  body,
  idempotencyKey,
  parent,
}: RouteInput): Promise<Pick<FetchInit, "headers" | "body">> {
  const headers: Record<string, string> =
    idempotencyKey === undefined ? {} : { "idempotency-key": idempotencyKey };
  if (parent) headers["chi-actor"] = "parent";
  if (body === undefined) return { headers };
  const bytes =
    body instanceof Uint8Array ? body : isBlob(body) ? await body.arrayBuffer() : undefined;
  headers["content-type"] = bytes ? "application/octet-stream" : "application/json";
  return { headers, body: bytes ? new Uint8Array(bytes) : JSON.stringify(body) };
}

/** Not `instanceof`: naming `Blob` makes Node load it. */
function isBlob(body: unknown): body is Blob {
  return body instanceof Object && "arrayBuffer" in body && typeof body.arrayBuffer === "function";
}
