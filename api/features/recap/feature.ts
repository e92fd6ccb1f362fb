// A recap says in a few sentences where a session stands. It is written when the session has been
// idle for a while, or when `/recap` asks for it.
import type { SessionEvent } from "../../contract/events.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { isIdle } from "../shared/reports.ts";
import { Timer } from "../shared/timer.ts";
import { runWhileQuiet } from "./quiet.ts";
import { getRecapSettings, writeRecap } from "./write-recap.ts";

/** The longest wait before a recap that gave way to a turn is tried again. */
const RETRY_MS = 15_000;

/** A recap starts by this share of `session.idle_exit_minutes`, so that it ends in time. */
const SHARE_OF_IDLE_EXIT = 0.8;

export function recapFeature(session: LiveSession): Feature {
  const recaps = new Recaps(session);

  return {
    commands: () => [{ name: "recap", run: ({ signal }) => recaps.writeOnRequest(signal) }],
    fold: (event) => recaps.fold(event),
    opened: () => recaps.open(),
    awake: () => recaps.isWriting,
    close: () => recaps.close(),
  };
}

class Recaps {
  private userTurns = 0;
  /** Whether the conversation has changed since the last recap. */
  private isStale = false;
  /** The recap that is being written in the background. It never rejects. */
  private writing?: Promise<void>;
  private readonly timer: Timer;

  constructor(private readonly session: LiveSession) {
    this.timer = new Timer(session, async () => {
      if (this.writing || !isIdle(session.state) || !this.isDue()) return;

      this.writing = this.writeInBackground();
      await this.writing;
      this.writing = undefined;
    });
  }

  get isWriting(): boolean {
    return this.writing !== undefined;
  }

  fold(event: SessionEvent): void {
    switch (event.type) {
      case "session.updated":
        if (event.setup.recap) this.isStale = false;
        break;

      case "context.rewritten":
        if (event.before_turn || event.redone_turn) this.isStale = true;
        break;

      case "message.added":
        if (event.message.role === "assistant") this.isStale = true;
        else if (event.message.kind === undefined) this.userTurns++;
        break;
    }
  }

  open(): void {
    this.session.listen(({ type }) => {
      if (type === "turn.ended") this.scheduleIfDue();
    });
    this.scheduleIfDue();
  }

  close(): void {
    this.timer.cancel();
  }

  /** Returns what `/recap` shows. A turn that starts meanwhile ends the request to the model. */
  async writeOnRequest(signal: AbortSignal): Promise<string> {
    const { state } = this.session;
    await this.writing;

    const { recap } = state.setup;
    if (!this.isStale) return recap ?? "There is nothing to recap yet.";
    if (!isIdle(state)) return describeWhileBusy(recap);

    const stop = new AbortController();
    const unlisten = this.session.listen(({ type }) => {
      if (type === "turn.started") stop.abort();
    });
    signal.addEventListener("abort", () => stop.abort(signal.reason));

    try {
      return await writeRecap(this.session, stop.signal);
    } catch (error) {
      if (stop.signal.aborted && !signal.aborted) return describeWhileBusy(recap);
      throw error;
    } finally {
      unlisten();
    }
  }

  private async writeInBackground(): Promise<void> {
    const { session } = this;
    try {
      const isWritten = await runWhileQuiet(session, (signal) => writeRecap(session, signal));
      if (!isWritten) this.timer.schedule(Math.min(this.getDelayMs(), RETRY_MS));
    } catch (error) {
      // It is not tried again until there is more to tell, which spares a host that is failing.
      session.log.warn({ session: session.state.id, err: error }, "no recap");
    }
  }

  private scheduleIfDue(): void {
    if (this.isDue()) this.timer.schedule(this.getDelayMs());
  }

  private isDue(): boolean {
    const { stopped, setup } = this.session.state;
    if (!this.isStale || stopped || setup.archived) return false;

    const { enabled, min_user_turns } = getRecapSettings(this.session);
    return enabled && this.userTurns >= min_user_turns;
  }

  /** Returns how long the session must be idle before it gets a recap. */
  private getDelayMs(): number {
    const config = this.session.config.latest();
    const inactivityMs = config.recap.inactivity * 1000;
    const idleExitMs = config.session.idle_exit_minutes * 60_000;

    // 0 means that the session is never let go.
    if (idleExitMs === 0) return inactivityMs;
    return Math.min(inactivityMs, idleExitMs * SHARE_OF_IDLE_EXIT);
  }
}

function describeWhileBusy(lastRecap: string | undefined): string {
  if (!lastRecap) return "A turn is running. Ask again when it ends.";
  return `${lastRecap}\n\n(From before the running turn.)`;
}
