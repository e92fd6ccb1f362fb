import { setMaxListeners } from "node:events";
import type { Delta, EventDraft, SessionEvent } from "../contract/events.ts";
import type { ActiveTurn } from "../session/state.ts";
import type { TurnEnding } from "../session/turn-events.ts";
import type { LiveSession, TurnRun } from "./feature.ts";

/** A TurnRun, with the handles that only the loop and its session use. */
export class Run implements TurnRun {
  readonly id: string;
  readonly signal: AbortSignal;
  /** How the turn is to end, once it has been interrupted. */
  interruption?: TurnEnding;
  /** What the model had written when it was interrupted. */
  partial?: EventDraft<"message.added">;
  private readonly stop = new AbortController();
  private steer = new AbortController();
  private cut = new AbortController();

  constructor(
    readonly session: LiveSession,
    readonly turn: ActiveTurn,
    readonly fresh: boolean,
    readonly emit: (delta: Delta) => void,
  ) {
    this.id = turn.id;
    this.signal = this.stop.signal;
    setMaxListeners(0, this.signal, this.steered);
    for (const entry of session.state.inbox) this.notice(entry);
  }

  get over(): boolean {
    return this.session.released.aborted || this.session.state.turn !== this.turn;
  }

  /** Aborted from when a message joins the turn until the model is given it. */
  get steered(): AbortSignal {
    return this.steer.signal;
  }

  /** Aborts when the current generation should stop: for a message sent as `cut`, or with the whole run. */
  get generation(): AbortSignal {
    return this.cut.signal;
  }

  commit(drafts: readonly EventDraft[]): SessionEvent[] {
    if (this.over) throw new Error("The turn is over.");
    return this.session.commit(drafts);
  }

  notice(event: SessionEvent<"message.queued">): void {
    if (event.turn_id !== this.id) return;
    if (event.message.kind === "steer") this.steer.abort();
    if (event.cut) this.cut.abort();
  }

  steersRead(): void {
    if (this.steer.signal.aborted) this.steer = new AbortController();
    if (this.cut.signal.aborted && !this.signal.aborted) this.cut = new AbortController();
  }

  abort(ending?: TurnEnding): void {
    this.interruption ??= ending;
    const reason = new Error("The turn was interrupted.");
    this.stop.abort(reason);
    this.cut.abort(reason);
  }
}
