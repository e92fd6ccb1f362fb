import { afterThisTick } from "../base/this-tick.ts";
import type { Delta, SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { LiveSession } from "../engine/feature.ts";
import { Run } from "../engine/run.ts";
import { hasEnded } from "../session/state.ts";
import { endTurn, startQueuedTurn, type TurnEnding } from "../session/turn-events.ts";
import {
  completeTurn,
  describeFailure,
  endWithRetry,
  STORAGE_RETRY_MS,
  type WriteErrorListener,
  withGracePeriod,
} from "./complete-turn.ts";

/** A turn or a side command that is being worked on. */
interface Job {
  abort(ending?: TurnEnding): void;
  /** Resolves when it has ended, or the session is released. */
  done: Promise<void>;
  onWriteError: Set<WriteErrorListener>;
  /** Its work is over, and its ending could not be written. */
  isStuck?: boolean;
}

/**
 * Keeps what runs in step with the log: one run for the running turn, then the queued turns, and
 * side commands beside them.
 */
export class Scheduler {
  /** By turn id. */
  private readonly jobs = new Map<string, Job>();
  private run?: Run;
  /** The turn that was open in the log when this worker took the session. */
  private inheritedTurnId?: string;
  private isStarted = false;
  private isScheduled = false;

  constructor(
    private readonly session: LiveSession,
    private readonly emit: (delta: Delta) => void,
  ) {}

  start(): void {
    this.isStarted = true;
    this.inheritedTurnId = this.session.state.turn?.id;
    this.session.listen((event) => this.handleEvent(event));
    this.schedule();
  }

  /** Whether there are jobs, and all that is left of each is an ending that cannot be written. */
  get isStuck(): boolean {
    return this.jobs.size > 0 && [...this.jobs.values()].every(({ isStuck }) => isStuck);
  }

  /** Stops all jobs without ending their turns. */
  async close(): Promise<void> {
    this.isStarted = false;

    const jobs = [...this.jobs.values()];
    for (const job of jobs) job.abort();
    await Promise.all(jobs.map((job) => job.done));
  }

  /** Runs a side command whose `command.started` is logged. `work` returns its output. */
  runSideCommand(turnId: string, work: (signal: AbortSignal) => Promise<string>): void {
    const { session } = this;
    const controller = new AbortController();
    let interruption: TurnEnding | undefined;

    function abort(ending?: TurnEnding): void {
      interruption ??= ending;
      controller.abort(new Error("The command was interrupted."));
    }

    this.startJob(turnId, abort, async (onWriteError) => {
      const output = session.synced().then(() => work(controller.signal));
      const ending = await withGracePeriod(output, controller.signal).then(
        (text): TurnEnding => ({ status: "command", text }),
        (error) => interruption ?? describeFailure(session, error),
      );
      await endWithRetry(session, turnId, ending, onWriteError);
    });
  }

  /**
   * Implements LiveSession.interrupt. It rejects when the ending cannot be written, as on a full
   * disk, so that the orders behind it are not held up.
   */
  async interrupt(turnId: string, ending: TurnEnding): Promise<void> {
    const { state } = this.session;
    if (hasEnded(state, turnId)) return;

    const job = this.jobs.get(turnId);
    if (!job) {
      this.session.commit(endTurn(state, turnId, ending));
      return;
    }

    job.abort(ending);
    await new Promise((resolve, reject) => {
      job.onWriteError.add(reject);
      job.done.then(resolve, reject);
    });
    if (hasEnded(state, turnId)) return;

    const detail = "The session left its worker before the turn ended. Try again.";
    throw new Refusal("unavailable", detail);
  }

  private handleEvent(event: SessionEvent): void {
    const { run } = this;
    if (event.type === "message.queued") run?.handleQueuedMessage(event);

    // A decision has ended the turn while its loop waits, as a declined offer to continue does.
    if (run?.isOver && event.type.startsWith("question.")) run.abort();

    // A new turn gets ready while its message goes to disk.
    this.schedule(event.type === "turn.started" ? afterThisTick : setImmediate);
  }

  /** Looks for a turn to run, as a rule after the orders that have arrived meanwhile. */
  private schedule(defer: (callback: () => void) => unknown = setImmediate): void {
    if (this.isScheduled || this.run) return;
    this.isScheduled = true;

    defer(() => {
      this.isScheduled = false;
      if (!this.isStarted || this.run) return;

      try {
        this.runNextTurn();
      } catch (error) {
        const { log, state } = this.session;
        log.warn({ session: state.id, err: error }, "cannot start a turn yet");
        setTimeout(() => this.schedule(), STORAGE_RETRY_MS).unref();
      }
    });
  }

  private runNextTurn(): void {
    const { session } = this;
    const { state } = session;

    const [next] = state.queue;
    const queued = next && !state.turn ? session.read(next.inputSeq) : undefined;
    if (queued?.type === "turn.queued") session.commit(startQueuedTurn(queued));
    if (!state.turn) return;

    const run = new Run(session, state.turn, state.turn.id !== this.inheritedTurnId, this.emit);
    this.run = run;

    const abort = (ending?: TurnEnding): void => run.abort(ending);
    this.startJob(run.id, abort, async (onWriteError) => {
      await completeTurn(run, onWriteError);
      this.run = undefined;
      this.schedule();
    });
  }

  /** The job is known before its work starts, so that the work can interrupt its own turn. */
  private startJob(
    turnId: string,
    abort: Job["abort"],
    work: (onWriteError: WriteErrorListener) => Promise<void>,
  ): void {
    const onWriteError = new Set<WriteErrorListener>();
    function reportWriteError(error: unknown): void {
      job.isStuck = true;
      for (const listener of onWriteError) listener(error);
      onWriteError.clear();
    }

    const done = new Promise<void>((resolve) => {
      queueMicrotask(() => resolve(work(reportWriteError)));
    }).finally(() => this.jobs.delete(turnId));
    const job: Job = { abort, done, onWriteError };
    this.jobs.set(turnId, job);
  }
}
