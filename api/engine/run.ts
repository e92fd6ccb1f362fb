import { setMaxListeners } from "node:events";
import type { Delta, EventDraft, SessionEvent } from "../contract/events.ts";
import type { ActiveTurn } from "../session/state.ts";
import type { TurnEnding } from "../session/turn-events.ts";
import type { LiveSession, TurnRun } from "./feature.ts";

/** A TurnRun, with the controls that only the loop and its worker use. */
export class Run implements TurnRun {
  readonly id: string;
  readonly signal: AbortSignal;
  /** How the turn is to end, once it has been interrupted. */
  interruption?: TurnEnding;
  /** What the model has written and the log lacks. An interrupted turn's ending keeps it. */
  unloggedReply?: EventDraft<"message.added">;

  private readonly stopController = new AbortController();
  /** Made when it is first needed, as a turn that calls no tool has no use for it. */
  private steerController?: AbortController;
  private cutController = new AbortController();

  constructor(
    readonly session: LiveSession,
    readonly turn: ActiveTurn,
    readonly fresh: boolean,
    /** Streams a piece of the reply that is being written. */
    readonly emit: (delta: Delta) => void,
  ) {
    this.id = turn.id;
    this.signal = this.stopController.signal;
    setMaxListeners(0, this.signal);

    for (const queued of session.state.inbox) this.handleQueuedMessage(queued);
  }

  /** Whether the turn has ended, or the session has left this worker. */
  get isOver(): boolean {
    return this.session.released.aborted || this.session.state.turn !== this.turn;
  }

  get steered(): AbortSignal {
    return this.getSteerController().signal;
  }

  /** Aborts when the model should stop writing: for a message sent as `cut`, or with the run. */
  get generationSignal(): AbortSignal {
    return this.cutController.signal;
  }

  commit(drafts: readonly EventDraft[]): SessionEvent[] {
    if (this.isOver) throw new Error("The turn is over.");
    return this.session.commit(drafts);
  }

  end(ending: TurnEnding): never {
    this.abort(ending);
    throw this.signal.reason;
  }

  /** Fires the signals that a message for this turn calls for. */
  handleQueuedMessage(event: SessionEvent<"message.queued">): void {
    if (event.turn_id !== this.id) return;

    if (event.message.kind === "steer") this.getSteerController().abort();
    if (event.cut) this.cutController.abort();
  }

  /** Renews the signals that steers have fired, once the model has been given those steers. */
  resetSteerSignals(): void {
    if (this.steerController?.signal.aborted) this.steerController = undefined;

    const wasCut = this.generationSignal.aborted && !this.signal.aborted;
    if (wasCut) this.cutController = new AbortController();
  }

  /** Stops the run's work. Without an ending, the turn stays open for another run. */
  abort(ending?: TurnEnding): void {
    this.interruption ??= ending;

    const reason = new Error("The turn was interrupted.");
    this.stopController.abort(reason);
    this.cutController.abort(reason);
  }

  private getSteerController(): AbortController {
    if (!this.steerController) {
      this.steerController = new AbortController();
      setMaxListeners(0, this.steerController.signal);
    }
    return this.steerController;
  }
}
