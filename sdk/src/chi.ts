import { type ClientTools, checkDeclared, declareTools } from "./client-tools.ts";
import {
  type CallOptions,
  type ChiOptions,
  Connection,
  type RequestOptions,
  type UntypedInput,
} from "./connection.ts";
import { type Download, download } from "./download.ts";
import type { FileContent } from "./fetch.ts";
import { createRawClient, type RawClient } from "./raw.ts";
import { createIdempotencyKey } from "./retry.ts";
import type {
  Arguments,
  ListItem,
  ListPath,
  Method,
  RouteInput,
  RoutePath,
  RouteResponse,
} from "./route-types.ts";
import { followStream, type StreamOptions } from "./stream.ts";
import type {
  Answer,
  Attachment,
  ChiEvent,
  CreateScheduleRequest,
  CreateSessionRequest,
  FileEntry,
  Image,
  Outcome,
  Schedule,
  ScheduleRun,
  SendTurnRequest,
  SessionChange,
} from "./types.ts";
import { SLICE_SECONDS, type WaitOptions, waitForOutcome } from "./wait.ts";

/**
 * An idempotency key is made for each call. Give your own to make the call safe to repeat from
 * another process.
 */
export interface KeyedOptions extends CallOptions {
  /** Seconds for which the server waits for the turn's `outcome` before it answers. */
  wait?: number;
}

export interface AskOptions
  extends CallOptions,
    Pick<WaitOptions, "timeout" | "tools" | "onQuestion" | "onEvent"> {}

type Recipient = string | Omit<CreateSessionRequest, "prompt">;

/** The turn that a message went to, and its outcome if the server had one in time. */
interface StartedTurn {
  session_id: string;
  turn_id?: string;
  outcome?: Outcome;
}

function toKeyedInput({
  wait,
  ...options
}: KeyedOptions): CallOptions & { query: { wait?: number } } {
  return {
    ...options,
    query: { wait },
    idempotencyKey: options.idempotencyKey ?? createIdempotencyKey(),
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
    this.#raw ??= createRawClient(this.#connection);
    return this.#raw;
  }

  /** Calls any route, typed from the contract. A response that is not JSON comes as bytes. */
  call<M extends Method, P extends RoutePath<M>>(
    method: M,
    route: P,
    ...input: Arguments<RouteInput<M, P> & CallOptions>
  ): Promise<RouteResponse<M, P>>;
  call(method: Method, route: string, input: UntypedInput = {}): Promise<unknown> {
    return this.#connection.call(method, route, input);
  }

  /** Yields every item of a list, fetched a page at a time. */
  list<P extends ListPath>(
    route: P,
    ...input: Arguments<RouteInput<"get", P> & RequestOptions>
  ): AsyncGenerator<ListItem<P>, void>;
  async *list(route: string, input: UntypedInput = {}): AsyncGenerator<unknown, void> {
    let { query } = input;

    while (true) {
      const page = Object(await this.#connection.call("get", route, { ...input, query }));
      yield* page.items;

      if (!page.next_page_token) return;
      query = { ...query, page_token: page.next_page_token };
    }
  }

  /**
   * Sends a message and waits for its outcome, running the calls of `tools` on the way.
   * @param to A session's id, or the settings of a new session.
   */
  async ask(
    to: Recipient,
    message: string | SendTurnRequest,
    { timeout = Infinity, tools, onQuestion, onEvent, ...options }: AskOptions = {},
  ): Promise<Outcome> {
    const startedAt = Date.now();
    const target = tools ? await this.#withTools(to, tools, options) : to;

    // The send itself waits for the first slice, unless its events must be heard meanwhile.
    const wait = onEvent ? 0 : Math.min(SLICE_SECONDS, timeout);
    const turn = await this.#startTurn(target, message, options, wait);

    const secondsLeft = timeout - (Date.now() - startedAt) / 1000;
    const handlers = { tools, onQuestion, onEvent };
    const rest = { ...options, ...handlers, turnId: turn.turn_id, timeout: secondsLeft };
    return waitForOutcome(this.#connection, turn.session_id, rest, turn.outcome);
  }

  /** Creates a session. With a `prompt`, its first turn starts too. */
  create(
    body: CreateSessionRequest,
    options: KeyedOptions = {},
  ): Promise<RouteResponse<"post", "/v1/sessions">> {
    return this.call("post", "/v1/sessions", { body, ...toKeyedInput(options) });
  }

  /** Creates a schedule. */
  schedule(body: CreateScheduleRequest, options: CallOptions = {}): Promise<Schedule> {
    const idempotencyKey = options.idempotencyKey ?? createIdempotencyKey();
    return this.call("post", "/v1/schedules", { ...options, body, idempotencyKey });
  }

  /** Runs the schedule with this name or id now. */
  runSchedule(id: string, options: KeyedOptions = {}): Promise<ScheduleRun> {
    return this.call("post", "/v1/schedules/{id}/runs", { path: { id }, ...toKeyedInput(options) });
  }

  /** Sends a message, and returns the turn that takes it. */
  send(
    id: string,
    message: string | SendTurnRequest,
    options: KeyedOptions = {},
  ): Promise<RouteResponse<"post", "/v1/sessions/{id}/turns">> {
    const body = typeof message === "string" ? { prompt: message } : message;
    return this.call("post", "/v1/sessions/{id}/turns", {
      path: { id },
      body,
      ...toKeyedInput(options),
    });
  }

  /** Answers a session's open question. */
  answer(
    id: string,
    questionId: string,
    body: Answer,
    options: KeyedOptions = {},
  ): Promise<RouteResponse<"post", "/v1/sessions/{id}/questions/{question_id}/answer">> {
    const input = { path: { id, question_id: questionId }, body, ...toKeyedInput(options) };
    return this.call("post", "/v1/sessions/{id}/questions/{question_id}/answer", input);
  }

  /** Leaves text for a session's next turn, without starting one. */
  note(
    id: string,
    body: { text: string; source?: string },
    options: CallOptions = {},
  ): Promise<RouteResponse<"post", "/v1/sessions/{id}/notes">> {
    const idempotencyKey = options.idempotencyKey ?? createIdempotencyKey();
    return this.call("post", "/v1/sessions/{id}/notes", {
      ...options,
      path: { id },
      body,
      idempotencyKey,
    });
  }

  /** Stores an image in a session. A message attaches it by its id, in `images`. */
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

  /** Stores a file with a session. A message attaches it by its id, in `files`. */
  uploadAttachment(
    id: string,
    content: FileContent,
    { name, ...options }: CallOptions & { name?: string } = {},
  ): Promise<Attachment> {
    const input = { ...options, path: { id }, query: { name } };
    return this.#connection.upload("post", "/v1/sessions/{id}/attachments", input, content);
  }

  /** Creates or replaces a file in a session's folder, whole or not at all. */
  uploadFile(
    id: string,
    path: string,
    content: FileContent,
    options: CallOptions = {},
  ): Promise<FileEntry> {
    const input = { ...options, path: { id }, query: { path } };
    return this.#connection.upload("put", "/v1/sessions/{id}/files/content", input, content);
  }

  /** As `call`, for a route that gives bytes. They come as a stream, with their headers. */
  download<P extends RoutePath<"get">>(
    route: P,
    input: RouteInput<"get", P> & CallOptions,
  ): Promise<Download>;
  download(route: string, input: UntypedInput): Promise<Download> {
    return download(this.#connection, route, input);
  }

  /** Waits for a turn's ending or a question, however long, and across the server's restarts. */
  wait(id: string, options: WaitOptions = {}): Promise<Outcome> {
    return waitForOutcome(this.#connection, id, options);
  }

  /**
   * Yields a session's events after `after`, with none missed or repeated. 0 gives them all. By
   * default they start when the loop does.
   */
  events(
    id: string,
    options: StreamOptions & { after?: number } = {},
  ): AsyncGenerator<ChiEvent, void> {
    const connection = this.#connection;
    const getUrl = (after?: number): string =>
      connection.buildUrl("/v1/sessions/{id}/events", { path: { id }, query: { after } });
    return followStream(connection, getUrl, options);
  }

  /**
   * Yields changes to all sessions. There is no replay, so list the sessions each time
   * `onConnection` says `connected`.
   */
  changes(options: StreamOptions = {}): AsyncGenerator<SessionChange, void> {
    const connection = this.#connection;
    return followStream(connection, () => connection.buildUrl("/v1/events", {}), options);
  }

  /** A new session gets the tools. One that exists must have them already. */
  async #withTools(to: Recipient, tools: ClientTools, options: CallOptions): Promise<Recipient> {
    if (typeof to !== "string")
      return { ...to, client_tools: declareTools(tools, to.client_tools) };

    checkDeclared(
      tools,
      await this.call("get", "/v1/sessions/{id}", { ...options, path: { id: to } }),
    );
    return to;
  }

  async #startTurn(
    to: Recipient,
    message: string | SendTurnRequest,
    options: CallOptions,
    wait: number,
  ): Promise<StartedTurn> {
    const waiting = { ...options, wait };
    if (typeof to === "string") return this.send(to, message, waiting);

    if (typeof message === "string") {
      const { session, turn_id, outcome } = await this.create({ ...to, prompt: message }, waiting);
      return { session_id: session.id, turn_id, outcome };
    }

    // A creation cannot carry all that a whole request may have, so that is sent on its own.
    const { session } = await this.create(to, options);
    return this.send(session.id, message, waiting);
  }
}
