import type { Chi, ChiEvent, Question, Session } from "chi-sdk";
import { getErrorMessage, isRefusal } from "./failure.ts";
import { Observable } from "./observable.ts";
import { runForTabState } from "./tab-state.ts";
import { buildTimeline, type LoggedEvent } from "./timeline.ts";

const PAGE_EVENTS = 200;
const SLOW_CONNECTION_MS = 1500;

/** The reply that the model is writing. */
export interface LiveReply {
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
  live?: LiveReply;
  turnId?: string;
  question?: Question;
  reconnecting: boolean;
  error?: string;
  /** The session was there, and no longer is. What has been loaded can still be read. */
  deleted?: boolean;
}

/** A delta says where its text goes, so one that is sent again does no harm. */
function applyDelta(live: LiveReply | undefined, delta: ChiEvent<"message.delta">): LiveReply {
  const { message_id: id, channel, offset, text } = delta;
  const before = live?.id === id ? live : { id, text: "", reasoning: "" };
  if (channel !== "text" && channel !== "reasoning") return before;

  return { ...before, [channel]: before[channel].slice(0, offset) + text };
}

/** What an event changes about the running turn, its reply and its question. */
function getTurnChange(state: ConversationState, event: LoggedEvent): Partial<ConversationState> {
  switch (event.type) {
    case "turn.started":
      return { turnId: event.turn_id };
    case "turn.ended":
      return event.turn_id === state.turnId ? { turnId: undefined, live: undefined } : {};
    case "turn.resumed":
      return { live: undefined };
    case "message.added":
      return event.message.role === "assistant" ? { live: undefined } : {};
    case "question.asked":
      return { question: event.question };
    case "question.answered":
    case "question.withdrawn":
      return { question: undefined };
    default:
      return {};
  }
}

/** A first view needs at least one event, and the prompt of every queued turn. */
function isEnoughToShow(events: LoggedEvent[], session: Session): boolean {
  if (events.length === 0) return false;
  return session.queued === 0 || buildTimeline(events).queue.size >= session.queued;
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

  /** Follows the session while the tab can be seen. Returns a function that stops. */
  start(): () => void {
    const followIfVisible = (isVisible: boolean, signal: AbortSignal): void => {
      if (!isVisible) return;

      this.follow(signal).catch((error) => {
        if (!signal.aborted) this.fail(error);
      });
    };
    return runForTabState((tabState) => tabState !== "hidden", followIfVisible);
  }

  /** Loads one more page of the log, or as many as it takes to reach the event `seq`. */
  async loadEarlier(seq = Infinity): Promise<void> {
    const from = this.state.earlier;
    let events: LoggedEvent[] = [];
    let earlier = from;
    while (earlier && (events[0]?.seq ?? Infinity) >= seq) {
      const page = await this.fetchPage(earlier);
      events = [...page.events, ...events];
      earlier = page.earlier;
    }

    // Another call may have brought the same pages meanwhile.
    const first = this.state.events[0]?.seq ?? Infinity;
    const added = events.filter((event) => event.seq < first);
    if (added.length > 0 || this.state.earlier === from) {
      this.set({ events: [...added, ...this.state.events], earlier });
    }
  }

  private fail(error: unknown): void {
    if (this.state.session && isRefusal(error, "not_found")) {
      const over = { turnId: undefined, question: undefined, live: undefined, earlier: undefined };
      this.set({ ...over, deleted: true, error: undefined, reconnecting: false });
      return;
    }

    this.set({ error: getErrorMessage(error), reconnecting: false });
  }

  private get cursor(): number {
    return this.state.events.at(-1)?.seq ?? 0;
  }

  private async fetchPage(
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

  /** Loads the session, and its log up to the session's cursor, so that the two agree. */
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
      const page = await this.fetchPage(earlier, signal);
      events = [...page.events.filter(({ seq }) => seq <= session.cursor), ...events];
      earlier = page.earlier;
    } while (earlier && !isEnoughToShow(events, session));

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
    setTimeout(() => {
      const isSettled = connected || signal.aborted || this.state.error || this.state.deleted;
      if (!isSettled) this.set({ reconnecting: true });
    }, SLOW_CONNECTION_MS);

    const stream = this.chi.events(this.id, { after: this.cursor, signal, onConnection });
    for await (const event of stream) {
      if (event.type === "message.delta") {
        this.set({ live: applyDelta(this.state.live, event) });
        continue;
      }

      this.set({ events: [...this.state.events, event], ...getTurnChange(this.state, event) });
      this.refreshSession().catch((error) => this.fail(error));
    }
  }

  /** Fetches the session until it has caught up with the events, one request at a time. */
  private async refreshSession(): Promise<void> {
    if (this.refreshing) return;

    this.refreshing = true;
    try {
      let askedAt = 0;
      while (askedAt < this.cursor && (this.state.session?.cursor ?? 0) < this.cursor) {
        askedAt = this.cursor;
        const input = { path: { id: this.id }, patience: Infinity };
        this.set({ session: await this.chi.call("get", "/v1/sessions/{id}", input) });
      }
    } finally {
      this.refreshing = false;
    }
  }
}
