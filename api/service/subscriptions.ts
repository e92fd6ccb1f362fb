// Feeds a caller with events as they happen, only as fast as it takes them.
import type { SessionChange, WaitResult } from "../contract/event-schemas.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Outcome } from "../contract/turns.ts";
import { firstSeqOf, getOutcome, requireTurn } from "../session/outcome.ts";
import type { SessionView } from "../store/session-view.ts";
import type { Summary } from "../store/summary.ts";
import { LiveCursor, type LiveText } from "../worker/live-text.ts";
import type { Api, CallContext } from "./api.ts";
import { isVisible } from "./confined/access.ts";
import { presentEvent, presentOutcome, presentSession } from "./present.ts";
import { canWake } from "./turns.ts";

/** The transport's end of a subscription. */
export interface EventSink {
  /** False while the client is behind. The subscription holds back until it is resumed. */
  readonly hasRoom: boolean;
  /** `seq` is given for a logged event, which a client can resume after. */
  send<Event extends { type: string }>(event: Event, seq?: number): void;
  close(): void;
}

export interface Subscription {
  /** Says that the sink has room again. */
  resume(): void;
  stop(): void;
}

export interface StreamRange {
  /** The `seq` after which the stream starts. */
  after: number;
  /** Makes the stream a wait: it ends with this turn's outcome, or without one, with the next. */
  until?: { turn_id: string | undefined };
}

/** Fills in where a stream starts: at the start of the turn that it waits for, or else now. */
export function resolveStreamRange(
  { store }: Api,
  id: string,
  { after, until }: Partial<StreamRange>,
): StreamRange {
  const { state } = store.view(id);
  const turn = until?.turn_id === undefined ? undefined : requireTurn(state, until.turn_id);
  const start = after ?? (turn ? firstSeqOf(turn) - 1 : state.cursor);

  if (!Number.isInteger(start) || start < 0 || start > state.cursor) {
    throw new Refusal(
      "invalid_request",
      `A stream starts after an event's seq, and this session's run from 0 to ${state.cursor}.`,
    );
  }
  return { after: start, until };
}

/** One client's place in a session: the log after `range.after`, then the text being written. */
export class SessionSubscription implements Subscription {
  readonly stop: () => void;
  private readonly liveCursor = new LiveCursor();
  private sentSeq: number;
  private view?: SessionView;
  private liveText?: LiveText;

  constructor(
    private readonly call: CallContext,
    private readonly id: string,
    private readonly range: StreamRange,
    private readonly sink: EventSink,
  ) {
    this.sentSeq = range.after;
    this.stop = call.api.workers.follow(id, {
      wake: range.until !== undefined && canWake(call),
      deltas: true,
      changed: (view, liveText) => {
        if (view instanceof Error) return sink.close();

        this.view = view;
        this.liveText = liveText;
        this.resume();
      },
    });
  }

  resume(): void {
    if (!this.view || !this.sink.hasRoom) return;

    try {
      this.sendNews(this.view);
    } catch (error) {
      // The client reconnects, and is told the cause then.
      this.call.api.log.warn({ session: this.id, err: error }, "event stream ends");
      this.sink.close();
    }
  }

  private sendNews(view: SessionView): void {
    const { call, sink, liveText } = this;
    const ending = this.findEnding(view);

    for (const event of view.log.events(this.sentSeq)) {
      if (ending && event.seq > ending.cursor) break;

      sink.send(presentEvent(call, this.id, event), event.seq);
      this.sentSeq = event.seq;
      if (!sink.hasRoom) return;
    }

    if (ending) {
      sink.send<WaitResult>({ type: "outcome", outcome: presentOutcome(call, ending) });
      sink.close();
      return;
    }

    // Live text from before this point is in the log already, or was dropped.
    if (!liveText || liveText.since < view.state.liveTextResetSeq) return;

    // It may have overtaken the news of the events before it, and then goes out after those.
    if (liveText.since > view.state.cursor) return;

    for (const delta of this.liveCursor.advance(liveText)) {
      sink.send({ type: "message.delta", ...delta });
    }
  }

  /** Returns the outcome with which a wait ends, once there is one. */
  private findEnding(view: SessionView): Outcome | undefined {
    const { until, after } = this.range;
    if (!until) return undefined;

    const current = getOutcome(view, { ...until, cursor: after });
    return current.status === "running" ? undefined : current;
  }
}

/** Sends each session as it changes. A client that falls behind gets only the latest of each. */
export function subscribeToAllSessions(call: CallContext, sink: EventSink): Subscription {
  const { workers, log } = call.api;
  /** A session that was deleted has no summary. */
  const unsent = new Map<string, Summary | undefined>();

  function resume(): void {
    for (const [session_id, summary] of unsent) {
      if (!sink.hasRoom) return;
      unsent.delete(session_id);

      if (summary) {
        const session = presentSession(call, summary.session);
        sink.send<SessionChange>({ type: "session.changed", session_id, session });
      } else {
        sink.send<SessionChange>({ type: "session.deleted", session_id });
      }
    }
  }

  const stopRefreshing = workers.onAnyChange(() => {
    workers.index.refresh().catch((error) => log.error({ err: error }, "cannot read the store"));
  });
  const isNews = createVisibilityFilter(call);
  const stopListening = workers.index.onChange((id, summary) => {
    if (!isNews(id, summary)) return;

    unsent.set(id, summary);
    resume();
  });

  return {
    resume,
    stop() {
      stopRefreshing();
      stopListening();
    },
  };
}

/** A deleted session has no summary to judge it by, so those that were visible are remembered. */
function createVisibilityFilter({ api, by }: CallContext) {
  if (by.confined === undefined) return () => true;

  const visible = new Set<string>();
  for (const { session } of api.workers.index.newestFirst()) {
    if (isVisible(by, session)) visible.add(session.id);
  }

  return (id: string, summary: Summary | undefined): boolean => {
    if (!summary) return visible.delete(id);
    if (!isVisible(by, summary.session)) return false;

    visible.add(id);
    return true;
  };
}
