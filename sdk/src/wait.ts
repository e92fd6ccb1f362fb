import { ChiError } from "./chi-error.ts";
import { type ClientTools, runToolCall } from "./client-tools.ts";
import type { Connection, RequestOptions } from "./connection.ts";
import { createIdempotencyKey } from "./retry.ts";
import { followStream } from "./stream.ts";
import type { Answer, ChiEvent, Outcome, Question } from "./types.ts";
import { Watchdog } from "./watchdog.ts";

/** How long one request of a wait lasts, which is less than any usual proxy's idle timeout. */
export const SLICE_SECONDS = 25;

/** With less time left than this, a wait asks no more. */
const MIN_SLICE_SECONDS = 0.01;

/** The longest delay that `setTimeout` takes. */
const MAX_TIMER_MS = 2 ** 31 - 1;

type Reply = Answer | string | undefined;

/**
 * Returns an answer, or undefined to leave the question open. A string is an option's label, or
 * else free text.
 */
export type QuestionHandler = (question: Question) => Reply | Promise<Reply>;

export interface WaitOptions extends RequestOptions {
  /** By default the turn that is running, or else the next one to end. */
  turnId?: string;
  /** `onEvent` hears what follows this `seq`. With no `turnId`, the wait starts there too. */
  cursor?: number;
  /** Seconds, after which the outcome is `running`. By default there is no limit. */
  timeout?: number;
  /** Each runs the calls of the session's client tool of that name. */
  tools?: ClientTools;
  /** Without it, a question is the outcome. */
  onQuestion?: QuestionHandler;
  /** Hears each event once, and the live text, by default from the turn's start. */
  onEvent?: (event: ChiEvent) => void;
}

type WaitEvent = ChiEvent | { type: "outcome"; outcome: Outcome };

/** Where a wait's stream resumes, as the route's query. */
type StreamPosition = { turn_id: string | undefined; after: number | undefined };

/**
 * Waits for an outcome, and answers questions on the way. It reads a stream if there is an
 * `onEvent`, and otherwise polls.
 * @param known An outcome that the caller has fetched already.
 */
export async function waitForOutcome(
  connection: Connection,
  id: string,
  options: WaitOptions,
  known?: Outcome,
): Promise<Outcome> {
  const wait = new Wait(connection, id, options);
  await wait.fixStart();

  let outcome = known ?? (await wait.next());
  while (await wait.shouldContinue(outcome)) outcome = await wait.next();
  return outcome;
}

class Wait {
  readonly #deadline: number;
  readonly #patience: number;
  readonly #position: StreamPosition;
  #turnId: string | undefined;
  #cursor: number | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly id: string,
    private readonly options: WaitOptions,
  ) {
    const { turnId, cursor, timeout = Infinity, patience = connection.patience } = options;

    this.#deadline = Date.now() + timeout * 1000;
    this.#patience = patience;
    this.#turnId = turnId;
    this.#cursor = cursor;
    this.#position = { turn_id: turnId, after: cursor };
  }

  /** Asks where the session stands, so that an ending during a broken request is not missed. */
  async fixStart(): Promise<void> {
    if (this.#turnId !== undefined || this.#cursor !== undefined) return;

    const { turn_id, cursor } = await this.connection.call(
      "post",
      "/v1/sessions/{id}/wait/prepare",
      {
        path: { id: this.id },
        ...this.#getRequestOptions(),
      },
    );
    this.#turnId = turn_id;
    this.#cursor = cursor;

    // A running turn's events are heard from its start, and not from the present.
    if (turn_id === undefined) this.#position.after = cursor;
    else this.#position.turn_id = turn_id;
  }

  /** Returns the next outcome, which is `running` when a slice or the time has run out. */
  async next(): Promise<Outcome> {
    const streamed = this.options.onEvent ? await this.#readStream() : undefined;
    if (streamed) return streamed;

    const timeout = Math.min(SLICE_SECONDS, this.#getSecondsLeft());
    return this.connection.call("get", "/v1/sessions/{id}/wait", {
      path: { id: this.id },
      query: { turn_id: this.#turnId, cursor: this.#cursor, timeout },
      ...this.#getRequestOptions(),
    });
  }

  /** Returns whether the wait goes on. A question is offered to `tools`, then `onQuestion`. */
  async shouldContinue(outcome: Outcome): Promise<boolean> {
    if (outcome.status === "running") return this.#getSecondsLeft() > MIN_SLICE_SECONDS;
    if (outcome.status !== "question") return false;

    const { question, session_id: sessionId } = outcome;
    const { tools = {}, onQuestion, signal } = this.options;

    const result = await runToolCall(tools, question, { sessionId, signal });
    if (result) {
      await this.#sendResult(question, result);
      return true;
    }

    const reply = await onQuestion?.(question);
    if (reply === undefined) return false;

    await this.#answer(question, reply);
    return true;
  }

  /** The model is told of a result that is too large, and can then ask for less. */
  async #sendResult(question: Question, result: Answer): Promise<void> {
    try {
      await this.#answer(question, result);
    } catch (error) {
      if (!(error instanceof ChiError && error.code === "too_large")) throw error;

      const text = "The tool ran, but its result is too large to send.";
      await this.#answer(question, { text, is_error: true });
    }
  }

  /** Follows events up to an outcome. Returns undefined if time runs out or the caller aborts. */
  async #readStream(): Promise<Outcome | undefined> {
    const { signal, parent, onConnection, onEvent } = this.options;
    const seconds = this.#getSecondsLeft();
    if (signal?.aborted || seconds === 0) return undefined;

    const watchdog = new Watchdog(signal);
    const timer = setTimeout(() => watchdog.abort(), Math.min(seconds * 1000, MAX_TIMER_MS));

    const position = this.#position;
    const input = { path: { id: this.id }, query: position };
    const getUrl = (): string => this.connection.buildUrl("/v1/sessions/{id}/wait/events", input);
    const events = followStream<WaitEvent>(this.connection, getUrl, {
      signal: watchdog.signal,
      parent,
      onConnection: skipFirstConnection(onConnection),
      patience: this.#patience,
    });

    try {
      for await (const event of events) {
        if (event.type === "outcome") return event.outcome;
        if ("seq" in event) position.after = event.seq;

        // A stream that breaks between an ending and its outcome must not wait for the next ending.
        if (event.type === "turn.ended") position.turn_id ??= event.turn_id;
        onEvent?.(event);
      }
      return undefined;
    } finally {
      clearTimeout(timer);
      watchdog.release();
    }
  }

  async #answer(question: Question, reply: Answer | string): Promise<void> {
    try {
      await this.connection.call("post", "/v1/sessions/{id}/questions/{question_id}/answer", {
        path: { id: this.id, question_id: question.id },
        body: toAnswer(reply, question),
        idempotencyKey: createIdempotencyKey(),
        ...this.#getRequestOptions(),
      });
    } catch (error) {
      // Someone else was first, and the turn goes on with their answer.
      if (error instanceof ChiError && error.code === "already_answered") return;
      throw error;
    }
  }

  #getSecondsLeft(): number {
    return Math.max(0, this.#deadline - Date.now()) / 1000;
  }

  #getRequestOptions(): RequestOptions {
    const { signal, parent, onConnection } = this.options;
    const patience = Math.min(this.#patience, this.#getSecondsLeft());
    return { signal, parent, onConnection, patience };
  }
}

/** A wait reports outages only, while a stream reports its first connection too. */
function skipFirstConnection(
  listener: RequestOptions["onConnection"],
): RequestOptions["onConnection"] {
  let hasBroken = false;

  return (state, error) => {
    if (state === "reconnecting") hasBroken = true;
    if (hasBroken) listener?.(state, error);
  };
}

function toAnswer(reply: Answer | string, question: Question): Answer {
  if (typeof reply !== "string") return reply;
  return question.options.includes(reply) ? { options: [reply] } : { text: reply };
}
