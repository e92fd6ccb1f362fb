import { messageOf } from "../../base/errors.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { WebhookPayload } from "../../contract/webhooks.ts";
import { copiedUntil } from "../../session/fork.ts";
import { getResult } from "../../session/outcome.ts";
import type { SessionState } from "../../session/state.ts";
import type { SessionView } from "../../store/session-view.ts";
import type { Api } from "../api.ts";
import { DeliveryCursor } from "./cursor.ts";
import { postWebhook, type Receiver } from "./receiver.ts";

const MAX_PARALLEL_SESSIONS = 8;
/** When to look again at a session that another server is sending, in case that server dies. */
const LOCKED_RETRY_MS = 2000;

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 15 * 60_000;
const GIVE_UP_AGE_MS = 3 * 86_400_000;
const GIVE_UP_FAILURES = 10;

/** Returns the wait after this many failures in a row. `jitter`, from 0 to 1, shortens it a bit. */
export function getRetryDelayMs(failures: number, jitter: number): number {
  const delay = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
  return delay * (1 - jitter / 4);
}

/** An event's age alone is no reason to give it up: the server may have been down for that long. */
export function shouldGiveUp(failures: number, ageMs: number): boolean {
  return failures >= GIVE_UP_FAILURES && ageMs > GIVE_UP_AGE_MS;
}

/**
 * Delivers events to one receiver. The sessions' logs are its queue: each session's events go in
 * order, and wait for no other session's.
 */
export class WebhookSender {
  /** Sessions to look at, each with the last `seq` of its log, if that is known. */
  private readonly pending = new Map<string, number | undefined>();
  private readonly sending = new Set<string>();
  private readonly retryTimers = new Map<string, NodeJS.Timeout>();
  /** Each session's failures in a row. */
  private readonly failures = new Map<string, number>();
  private readonly stopping = new AbortController();

  /** Events from before `startTime` are not sent. */
  constructor(
    private readonly api: Api,
    private readonly receiver: Receiver,
    readonly startTime: string,
  ) {}

  /** The number of sessions whose last attempt failed. */
  get failingCount(): number {
    return this.failures.size;
  }

  /** Says that a session may have events to send. One that waits for a retry keeps waiting. */
  enqueue(id: string, lastSeq?: number): void {
    if (this.retryTimers.has(id)) return;

    this.pending.set(id, lastSeq);
    this.startPending();
  }

  stop(): void {
    this.stopping.abort();
    for (const timer of this.retryTimers.values()) clearTimeout(timer);
  }

  private startPending(): void {
    for (const [id, lastSeq] of this.pending) {
      if (this.stopping.signal.aborted || this.sending.size >= MAX_PARALLEL_SESSIONS) return;
      if (this.sending.has(id)) continue;

      this.pending.delete(id);
      this.sending.add(id);
      this.sendSession(id, lastSeq)
        .catch((error) => this.recordFailure(id, error))
        .finally(() => {
          this.sending.delete(id);
          // After other work, so that a long list of sessions does not keep requests waiting.
          setImmediate(() => this.startPending());
        });
    }
  }

  private async sendSession(id: string, lastSeq: number | undefined): Promise<void> {
    const { store } = this.api;
    if (!store.has(id)) {
      this.failures.delete(id);
      return;
    }

    const cursor = DeliveryCursor.lock(store.sessionDir(id), this.receiver.key);
    if (!cursor) return this.retryLater(id, LOCKED_RETRY_MS);

    try {
      const isUpToDate = lastSeq !== undefined && cursor.read() === lastSeq;
      if (!isUpToDate) await this.sendNewEvents(store.view(id), cursor);
      this.failures.delete(id);
    } finally {
      cursor.unlock();
    }
  }

  private async sendNewEvents({ log, state }: SessionView, cursor: DeliveryCursor): Promise<void> {
    // What a fork or an import copied is history, and is never sent.
    const sentSeq = cursor.read() ?? copiedUntil(log.events(0));
    const lastSeq = log.cursor;

    for (const event of log.events(sentSeq, lastSeq)) {
      if (event.at < this.startTime || !this.receiver.events.includes(event.type)) continue;

      const payload = createPayload(state, event);
      if (!payload) continue;

      await this.postOrGiveUp(payload);
      cursor.write(event.seq);
      this.failures.delete(state.id);
    }
    cursor.write(lastSeq);
  }

  /** Rejects when the payload should be tried again. */
  private async postOrGiveUp(payload: WebhookPayload): Promise<void> {
    try {
      await postWebhook(this.receiver, payload, this.stopping.signal);
    } catch (error) {
      const { session_id: session, seq } = payload.data;
      const ageMs = Date.now() - Date.parse(payload.timestamp);
      if (!shouldGiveUp(this.failures.get(session) ?? 0, ageMs)) throw error;

      const fields = { receiver: this.receiver.label, session, seq, cause: messageOf(error) };
      this.api.log.error(fields, "webhook given up");
    }
  }

  private recordFailure(id: string, error: unknown): void {
    if (this.stopping.signal.aborted) return;

    const failures = (this.failures.get(id) ?? 0) + 1;
    this.failures.set(id, failures);

    const fields = {
      receiver: this.receiver.label,
      session: id,
      failures,
      cause: messageOf(error),
    };
    this.api.log.warn(fields, "webhook failed");
    this.retryLater(id, getRetryDelayMs(failures, Math.random()));
  }

  private retryLater(id: string, delayMs: number): void {
    const timer = setTimeout(() => {
      this.retryTimers.delete(id);
      this.enqueue(id);
    }, delayMs);

    this.pending.delete(id);
    this.retryTimers.set(id, timer);
  }
}

function createPayload(state: SessionState, event: SessionEvent): WebhookPayload | undefined {
  if (event.type !== "turn.ended" && event.type !== "question.asked") return undefined;

  const { type, at: timestamp, seq, turn_id } = event;
  const common = { session_id: state.id, turn_id, seq, metadata: state.setup.metadata ?? {} };
  if (event.type === "question.asked") {
    return { type, timestamp, data: { ...common, question: event.question } };
  }

  return { type, timestamp, data: { ...common, status: event.status, ...getResult(event) } };
}
