import { messageOf } from "../../base/errors.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { WebhookPayload } from "../../contract/webhooks.ts";
import { copiedUntil } from "../../session/fork.ts";
import type { SessionView } from "../../store/session-view.ts";
import type { Api } from "../api.ts";
import { givesUp, retryDelayMs } from "./backoff.ts";
import { Bookmark } from "./bookmark.ts";
import { post } from "./post.ts";
import type { Receiver } from "./receiver.ts";

const SESSIONS_AT_ONCE = 8;
/** When to look again at a session that another server is sending, in case that server dies. */
const CONTENDED_MS = 2000;

function payloadOf({ state }: SessionView, event: SessionEvent): WebhookPayload | undefined {
  if (event.type !== "turn.ended" && event.type !== "question.asked") return undefined;
  const { type, at, seq, turn_id } = event;
  const base = { session_id: state.id, turn_id, seq, metadata: state.setup.metadata ?? {} };
  if (event.type === "question.asked")
    return { type, timestamp: at, data: { ...base, question: event.question } };
  const { status, text, output, detail, usage } = event;
  return { type, timestamp: at, data: { ...base, status, text, output, detail, usage } };
}

/** Delivers to one receiver. The logs are its queue: each session's events go in order, and wait for no other's. */
export class Courier {
  /** Sessions to look at, each with the end of its log as last heard. */
  private readonly due = new Map<string, number | undefined>();
  private readonly sending = new Set<string>();
  private readonly resting = new Map<string, NodeJS.Timeout>();
  private readonly failures = new Map<string, number>();
  private readonly stopping = new AbortController();

  /** @param since Events from before this time are not news to the receiver. */
  constructor(
    private readonly api: Api,
    private readonly receiver: Receiver,
    readonly since: string,
  ) {}

  /** Sessions whose last attempt failed. */
  get failing(): number {
    return this.failures.size;
  }

  /** The session may have events to send. */
  visit(id: string, cursor?: number): void {
    if (this.resting.has(id)) return;
    this.due.set(id, cursor);
    this.dispatch();
  }

  stop(): void {
    this.stopping.abort();
    for (const timer of this.resting.values()) clearTimeout(timer);
  }

  private dispatch(): void {
    for (const [id, cursor] of this.due) {
      if (this.stopping.signal.aborted || this.sending.size >= SESSIONS_AT_ONCE) return;
      if (this.sending.has(id)) continue;
      this.due.delete(id);
      this.sending.add(id);
      this.deliver(id, cursor)
        .catch((error) => this.fail(id, error))
        .finally(() => {
          this.sending.delete(id);
          // After other work, so that a long list of sessions does not keep requests waiting.
          setImmediate(() => this.dispatch());
        });
    }
  }

  private async deliver(id: string, cursor: number | undefined): Promise<void> {
    const { store } = this.api.hub;
    if (!store.has(id)) return void this.failures.delete(id);
    const bookmark = Bookmark.take(store.dirOf(id), this.receiver.key);
    if (!bookmark) return this.rest(id, CONTENDED_MS);
    try {
      if (cursor === undefined || bookmark.seq !== cursor)
        await this.sendFrom(bookmark, store.view(id));
      this.failures.delete(id);
    } finally {
      bookmark.release();
    }
  }

  private async sendFrom(bookmark: Bookmark, view: SessionView): Promise<void> {
    const { log, state } = view;
    const until = log.cursor;
    for (const event of log.events(bookmark.seq ?? copiedUntil(log.events(0)), until)) {
      const wanted = event.at >= this.since && this.receiver.events.includes(event.type);
      const payload = wanted ? payloadOf(view, event) : undefined;
      if (!payload) continue;
      await post(this.receiver, payload, this.stopping.signal).catch((error) => {
        if (!givesUp(this.failures.get(state.id) ?? 0, Date.now() - Date.parse(event.at)))
          throw error;
        const fields = {
          receiver: this.receiver.label,
          session: state.id,
          seq: event.seq,
          cause: messageOf(error),
        };
        this.api.log.error(fields, "webhook given up");
      });
      bookmark.moveTo(event.seq);
      this.failures.delete(state.id);
    }
    bookmark.moveTo(until);
  }

  private fail(id: string, error: unknown): void {
    if (this.stopping.signal.aborted) return;
    const failures = (this.failures.get(id) ?? 0) + 1;
    this.failures.set(id, failures);
    this.api.log.warn(
      { receiver: this.receiver.label, session: id, failures, cause: messageOf(error) },
      "webhook failed",
    );
    this.rest(id, retryDelayMs(failures, Math.random()));
  }

  private rest(id: string, ms: number): void {
    const again = (): void => {
      this.resting.delete(id);
      this.visit(id);
    };
    this.due.delete(id);
    this.resting.set(id, setTimeout(again, ms));
  }
}
