import {
  type CallOptions,
  type ChiOptions,
  Connection,
  type RequestOptions,
  type RouteInput,
} from "./connection.ts";
import { type RawClient, rawClient } from "./raw.ts";
import { newIdempotencyKey } from "./retry.ts";
import type {
  AnswerOf,
  Arguments,
  InputOf,
  ItemOf,
  ListPath,
  Method,
  PathOf,
} from "./route-types.ts";
import { follow, type StreamOptions } from "./stream.ts";
import type {
  Answer,
  ChiEvent,
  CreateSessionRequest,
  Image,
  Outcome,
  SendTurnRequest,
  SessionChange,
} from "./types.ts";
import { SLICE_SECONDS, type WaitOptions, waitFor } from "./wait.ts";

/** A key is made for each call. Give your own to make the call safe to repeat from another process. */
export interface KeyedOptions extends CallOptions {
  /** Seconds for which the server waits for the turn's `outcome` before it answers. */
  wait?: number;
}

export interface AskOptions
  extends CallOptions,
    Pick<WaitOptions, "timeout" | "onQuestion" | "onEvent"> {}

function keyed({ wait, ...options }: KeyedOptions): CallOptions & { query: { wait?: number } } {
  return {
    ...options,
    query: { wait },
    idempotencyKey: options.idempotencyKey ?? newIdempotencyKey(),
  };
}

/** A client of one chi server. Failures are thrown as `ChiError`. */
export class Chi {
  readonly #connection: Connection;
  #raw: RawClient | undefined;

  constructor(options: ChiOptions) {
    this.#connection = new Connection(options);
  }

  /** The openapi-fetch client for the whole contract. */
  get raw(): RawClient {
    this.#raw ??= rawClient(this.#connection);
    return this.#raw;
  }

  /** Any route, typed from the contract. An answer that is not JSON comes as bytes. */
  call<M extends Method, P extends PathOf<M>>(
    method: M,
    route: P,
    ...input: Arguments<InputOf<M, P> & CallOptions>
  ): Promise<AnswerOf<M, P>>;
  call(method: Method, route: string, input: RouteInput = {}): Promise<unknown> {
    return this.#connection.call(method, route, input);
  }

  /** Every item of a list, fetched a page at a time. */
  list<P extends ListPath>(
    route: P,
    ...input: Arguments<InputOf<"get", P> & RequestOptions>
  ): AsyncGenerator<ItemOf<P>, void>;
  async *list(route: string, input: RouteInput = {}): AsyncGenerator<unknown, void> {
    for (let query = input.query; ; ) {
      const page = Object(await this.#connection.call("get", route, { ...input, query }));
      yield* page.items;
      if (!page.next_page_token) return;
      query = { ...query, page_token: page.next_page_token };
    }
  }

  /** Sends a message and waits for what comes of it. `to` is a session's id, or the settings of a new session. */
  async ask(
    to: string | Omit<CreateSessionRequest, "prompt">,
    message: string | SendTurnRequest,
    { timeout = Infinity, onQuestion, onEvent, ...options }: AskOptions = {},
  ): Promise<Outcome> {
    const began = Date.now();
    const first = { ...options, wait: onEvent ? 0 : Math.min(SLICE_SECONDS, timeout) };
    const sent =
      typeof to === "string"
        ? await this.send(to, message, first)
        : typeof message === "string"
          ? await this.create({ ...to, prompt: message }, first)
          : await this.send((await this.create(to, options)).session.id, message, first);
    const id = "session" in sent ? sent.session.id : sent.session_id;
    const left = timeout - (Date.now() - began) / 1000;
    const rest = { ...options, onQuestion, onEvent, turnId: sent.turn_id, timeout: left };
    return waitFor(this.#connection, id, rest, sent.outcome);
  }

  create(
    body: CreateSessionRequest,
    options: KeyedOptions = {},
  ): Promise<AnswerOf<"post", "/v1/sessions">> {
    return this.call("post", "/v1/sessions", { body, ...keyed(options) });
  }

  send(
    id: string,
    message: string | SendTurnRequest,
    options: KeyedOptions = {},
  ): Promise<AnswerOf<"post", "/v1/sessions/{id}/turns">> {
    const body = typeof message === "string" ? { prompt: message } : message;
    return this.call("post", "/v1/sessions/{id}/turns", { path: { id }, body, ...keyed(options) });
  }

  answer(
    id: string,
    questionId: string,
    body: Answer,
    options: KeyedOptions = {},
  ): Promise<AnswerOf<"post", "/v1/sessions/{id}/questions/{question_id}/answer">> {
    const input = { path: { id, question_id: questionId }, body, ...keyed(options) };
    return this.call("post", "/v1/sessions/{id}/questions/{question_id}/answer", input);
  }

  note(
    id: string,
    body: { text: string; source?: string },
    options: CallOptions = {},
  ): Promise<AnswerOf<"post", "/v1/sessions/{id}/notes">> {
    const idempotencyKey = options.idempotencyKey ?? newIdempotencyKey();
    return this.call("post", "/v1/sessions/{id}/notes", {
      ...options,
      path: { id },
      body,
      idempotencyKey,
    });
  }

  uploadImage(
    id: string,
    body: Uint8Array | Blob,
    { name, signal }: { name?: string; signal?: AbortSignal } = {},
  ): Promise<Image> {
    return this.call("post", "/v1/sessions/{id}/images", {
      path: { id },
      query: { name },
      body,
      signal,
    });
  }

  /** Waits for a turn's ending or a question, for as long as it takes and across restarts of the server. */
  wait(id: string, options: WaitOptions = {}): Promise<Outcome> {
    return waitFor(this.#connection, id, options);
  }

  /** A session's events after `after` (0 is all; by default, from the first read on), none missed or repeated. */
  events(
    id: string,
    options: StreamOptions & { after?: number } = {},
  ): AsyncGenerator<ChiEvent, void> {
    const connection = this.#connection;
    const urlAfter = (after?: number): string =>
      connection.urlOf("/v1/sessions/{id}/events", { path: { id }, query: { after } });
    return follow(connection, urlAfter, options);
  }

  /** Changes to all sessions. There is no replay: list the sessions each time `onConnection` says `connected`. */
  changes(options: StreamOptions = {}): AsyncGenerator<SessionChange, void> {
    return follow(this.#connection, () => this.#connection.urlOf("/v1/events", {}), options);
  }
}
