import type { Delta, SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { endTurn, startTurn, type TurnEnding } from "../session/turn-events.ts";
import {
  completeTurn,
  endTurnWithRetry,
  failure,
  type Stuck,
  unlessAbandoned,
} from "./complete-turn.ts";
import type { Command, CommandCall, LiveSession } from "./feature.ts";
import { Run } from "./run.ts";

const STORAGE_RETRY_MS = 1000;

interface Work {
  abort(ending?: TurnEnding): void;
  done: Promise<void>;
}

/** Keeps what runs in step with the log: one run for the running turn, then the queue, and commands beside them. */
export class Scheduler {
  private current?: Work & { run: Run };
  private readonly asides = new Map<string, Work>();
  /** Those who wait for an interrupted turn to end, by its id. */
  private readonly interrupters = new Set<{ turnId: string; stuck: Stuck }>();
  private started = false;
  private due = false;
  /** The turn that was in the log when this worker took the session. */
  private inherited?: string;

  constructor(
    private readonly session: LiveSession,
    private readonly emit: (delta: Delta) => void,
  ) {}

  start(): void {
    this.started = true;
    this.inherited = this.session.state.turn?.id;
    this.session.listen((event) => this.follow(event));
    this.schedule();
  }

  private follow(event: SessionEvent): void {
    const run = this.current?.run;
    if (event.type === "message.queued") run?.notice(event);
    // Ended by a decision rather than by its loop, as when the offer to continue is turned down.
    if (run?.over && event.type.startsWith("question.")) run.abort();
    this.schedule();
  }

  /** Later in this tick, so that whoever caused the change is answered first. */
  private schedule(): void {
    if (this.due || this.current) return;
    this.due = true;
    setImmediate(() => {
      this.due = false;
      if (!this.started || this.current) return;
      try {
        this.advance();
      } catch (error) {
        this.session.log.warn(
          { session: this.session.state.id, err: error },
          "cannot start a turn yet",
        );
        setTimeout(() => this.schedule(), STORAGE_RETRY_MS).unref();
      }
    });
  }

  private advance(): void {
    const { session } = this;
    const { state } = session;
    const next = state.turn || !state.queue[0] ? undefined : session.read(state.queue[0].inputSeq);
    if (next?.type === "turn.queued") {
      const { turn_id, message, output_schema, is_command, by } = next;
      session.commit(startTurn({ turn_id, message, output_schema, is_command, by }));
    }
    if (!state.turn) return;
    const run = new Run(session, state.turn, state.turn.id !== this.inherited, this.emit);
    const done = completeTurn(run, this.stuck(run.id)).then(() => {
      this.current = undefined;
      this.schedule();
    });
    this.current = { run, done, abort: (ending) => run.abort(ending) };
  }

  /** Runs a command whose `command.started` is logged. */
  runAside(command: Command, call: Omit<CommandCall, "signal">): void {
    const stop = new AbortController();
    let interruption: TurnEnding | undefined;
    const output = (async () => command.run({ ...call, signal: stop.signal }))();
    const done = unlessAbandoned(output, stop.signal)
      .then(
        (text): TurnEnding => ({ status: "command", text }),
        (error) => interruption ?? failure(this.session, error),
      )
      .then((ending) =>
        endTurnWithRetry(this.session, call.turnId, ending, this.stuck(call.turnId)),
      )
      .finally(() => this.asides.delete(call.turnId));
    const abort = (ending?: TurnEnding): void => {
      interruption ??= ending;
      stop.abort(new Error("The command was interrupted."));
    };
    this.asides.set(call.turnId, { done, abort });
  }

  private stuck(id: string): Stuck {
    return (error) => {
      for (const { turnId, stuck } of this.interrupters) if (turnId === id) stuck(error);
    };
  }

  /** Rejects when the ending cannot be written, as on a full disk, so that the orders behind it are not held up. */
  async interrupt(turnId: string, ending: TurnEnding): Promise<void> {
    const { state } = this.session;
    if (state.turnsById.get(turnId)?.endSeq !== undefined) return;
    const work = this.current?.run.id === turnId ? this.current : this.asides.get(turnId);
    if (!work) return void this.session.commit(endTurn(state, turnId, ending));
    work.abort(ending);
    await new Promise((ended, stuck) => {
      const interrupter = { turnId, stuck };
      this.interrupters.add(interrupter);
      work.done.then(ended, stuck).finally(() => this.interrupters.delete(interrupter));
    });
    if (state.turnsById.get(turnId)?.endSeq !== undefined) return;
    throw new Refusal(
      "unavailable",
      "The session left its worker before the turn ended. Try again.",
    );
  }

  async close(): Promise<void> {
    this.started = false;
    const all = [...(this.current ? [this.current] : []), ...this.asides.values()];
    for (const work of all) work.abort();
    await Promise.all(all.map((work) => work.done));
  }
}
