import type { Chi, ChiEvent, Question, Session } from "chi-sdk";
import { perMode } from "./attention.ts";
import { isRefusal, messageOf } from "./failure.ts";
import { Observable } from "./observable.ts";
import { type LoggedEvent, timelineOf } from "./timeline.ts";

const PAGE_EVENTS = 200;

/** The reply that the model is writing. */
export interface Live {
  id: string;
  text: string;
  reasoning: string;
}

export interface ConversationState {
  session?: Session;
  /** The end of the log, with no gaps. */
  events: readonly LoggedEvent[];
  /** The page token of the events before those. */
  earlier?: string;
  live?: Live;
  turnId?: string;
  question?: Question;
  reconnecting: boolean;
  error?: string;
  /** The session was there, and no longer is. What has been loaded can still be read. */
  deleted?: boolean;
}

function grown(
  live: Live | undefined,
  { message_id: id, channel, offset, text }: ChiEvent<"message.delta">,
): Live {
  const before = live?.id === id ? live : { id, text: "", reasoning: "" };
  if (channel !== "text" && channel !== "reasoning") return before;
  return { ...before, [channel]: before[channel].slice(0, offset) + text };
}

/** What an event changes about the present. */
function present({ turnId }: ConversationState, event: LoggedEvent): Partial<ConversationState> {
  if (event.type === "turn.started") return { turnId: event.turn_id };
  if (event.type === "turn.ended" && event.turn_id === turnId)
    return { turnId: undefined, live: undefined };
  if (event.type === "turn.resumed") return { live: undefined };
  if (event.type === "message.added" && event.message.role === "assistant")
    return { live: undefined };
  if (event.type === "question.asked") return { question: event.question };
  if (event.type === "question.answered" || event.type === "question.withdrawn")
    return { question: undefined };
  return {};
}

/** One open session: the tail of its log, then each event as it happens. */
export class Conversation extends Observable<ConversationState> {
  private refreshing = false;

  constructor(
    private readonly chi: Chi,
    private readonly id: string,
  ) {
    super({ events: [], reconnecting: false });
  }

  start(): () => void {
    return perMode(
      (attention) => attention !== "hidden",
      (seen, signal) =>
        seen && this.follow(signal).catch((error) => signal.aborted || this.fail(error)),
    );
  }

  async loadEarlier(): Promise<void> {
    const page = await this.page(this.state.earlier);
    this.set({ events: [...page.events, ...this.state.events], earlier: page.earlier });
  }

  private fail(error: unknown): void {
    if (this.state.session && isRefusal(error, "not_found")) {
      const over = { turnId: undefined, question: undefined, live: undefined, earlier: undefined };
      this.set({ ...over, deleted: true, error: undefined, reconnecting: false });
    } else this.set({ error: messageOf(error), reconnecting: false });
  }

  private get cursor(): number {
    return this.state.events.at(-1)?.seq ?? 0;
  }

  private async page(
    page_token?: string,
    signal?: AbortSignal,
  ): Promise<{ events: LoggedEvent[]; earlier?: string }> {
    const query = { order: "desc", limit: PAGE_EVENTS, page_token } as const;
    const page = await this.chi.call("get", "/v1/sessions/{id}/log", {
      path: { id: this.id },
      query,
      signal,
    });
    const events = page.items.filter((event) => event.type !== "message.delta").reverse();
    return { events, earlier: page.next_page_token ?? undefined };
  }

  /** The log up to the session's cursor, so that the two agree, and far enough back to hold every queued turn. */
  private async load(signal: AbortSignal): Promise<void> {
    const path = { id: this.id };
    const session = await this.chi.call("get", "/v1/sessions/{id}", {
      path,
      signal,
      patience: Infinity,
    });
    let events: LoggedEvent[] = [];
    let earlier: string | undefined;
    do {
      const page = await this.page(earlier, signal);
      events = [...page.events.filter(({ seq }) => seq <= session.cursor), ...events];
      earlier = page.earlier;
    } while (
      earlier &&
      (events.length === 0 ||
        (session.queued > 0 && timelineOf(events).queue.size < session.queued))
    );
    signal.throwIfAborted();
    this.set({
      session,
      events,
      earlier,
      turnId: session.turn_id,
      question: session.question ?? undefined,
    });
  }

  private async follow(signal: AbortSignal): Promise<void> {
    if (this.state.deleted) return;
    if (!this.state.session) await this.load(signal);
    let connected = false;
    const onConnection = (state: string): void => {
      connected = true;
      this.set({ reconnecting: state !== "connected", error: undefined });
    };
    // The SDK says nothing until a stream has connected once.
    const settled = (): unknown =>
      connected || signal.aborted || this.state.error || this.state.deleted;
    setTimeout(() => settled() || this.set({ reconnecting: true }), 1500);
    for await (const event of this.chi.events(this.id, {
      after: this.cursor,
      signal,
      onConnection,
    })) {
      if (event.type === "message.delta") this.set({ live: grown(this.state.live, event) });
      else {
        this.set({ events: [...this.state.events, event], ...present(this.state, event) });
        this.refresh().catch((error) => this.fail(error));
      }
    }
  }

  /** Fetches the session's summary until it has caught up with the events, one request at a time. */
  private async refresh(): Promise<void> {
    if (this.refreshing) return;
    this.refreshing = true;
    try {
      for (
        let asked = 0;
        asked < this.cursor && (this.state.session?.cursor ?? 0) < this.cursor;
      ) {
        asked = this.cursor;
        const input = { path: { id: this.id }, patience: Infinity };
        this.set({ session: await this.chi.call("get", "/v1/sessions/{id}", input) });
      }
    } finally {
      this.refreshing = false;
    }
  }
}
