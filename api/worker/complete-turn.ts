// Whatever a turn or a side command does or fails to do, it gets an ending in the log.

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import type { TurnError } from "../contract/unattended.ts";
import type { LiveSession } from "../engine/feature.ts";
import type { Run } from "../engine/run.ts";
import { announceEnd, runTurn } from "../engine/turn-loop.ts";
import { ModelError } from "../models/errors.ts";
import { hasEnded } from "../session/state.ts";
import { endTurn, type TurnEnding } from "../session/turn-events.ts";
import { checkFolder } from "../workspace/folder.ts";
import { runCommandTurn } from "./commands.ts";
import { waitForQuestions } from "./questions.ts";

/** How long interrupted work has to hand in what it has. */
const GRACE_MS = 8000;
export const STORAGE_RETRY_MS = 1000;

/** Is told why an ending cannot be written, each time that this is tried. */
export type WriteErrorListener = (error: unknown) => void;

/** Runs a turn until it has ended or the session is released. Never rejects. */
export async function completeTurn(run: Run, onWriteError: WriteErrorListener): Promise<void> {
  const { session, signal } = run;

  try {
    await withGracePeriod(runTurnOrCommand(run), signal);
  } catch (error) {
    if (run.isOver) return;

    const ending = run.interruption ?? describeFailure(session, error);
    run.abort(ending);
    await withGracePeriod(announceEnd(run), signal).catch((late) => logIfUnexpected(session, late));
    await endWithRetry(session, run.id, { ...ending, reply: run.unloggedReply }, onWriteError);
  }
}

/** Settles as `work` does, but rejects a short while after `signal` aborts, if `work` goes on. */
export function withGracePeriod<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const startTimer = (): void => {
      timer = setTimeout(() => reject(signal.reason), GRACE_MS);
    };

    if (signal.aborted) startTimer();
    else signal.addEventListener("abort", startTimer);

    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", startTimer);
    });
  });
}

/** Returns the ending of work that threw. */
export function describeFailure(session: LiveSession, error: unknown): TurnEnding {
  logIfUnexpected(session, error);
  return { status: "failed", detail: messageOf(error), error: classifyError(error) };
}

/** Ends a turn unless it has ended. On a full disk it waits for room, as no turn may stay open. */
export async function endWithRetry(
  session: LiveSession,
  turnId: string,
  ending: TurnEnding,
  onWriteError: WriteErrorListener,
): Promise<void> {
  const { state, released, log } = session;

  while (!released.aborted && !hasEnded(state, turnId)) {
    try {
      session.commit(endTurn(state, turnId, ending));
    } catch (error) {
      log.warn({ session: state.id, err: error }, "cannot end a turn yet");
      onWriteError(error);
      await sleep(STORAGE_RETRY_MS, undefined, { ref: false });
    }
  }
}

async function runTurnOrCommand(run: Run): Promise<void> {
  if (!run.fresh) await waitForQuestions(run.session, run.signal);

  // A command acts at once. The loop waits for the disk only where it is about to act.
  if (run.turn.isCommand) await run.session.synced();
  run.signal.throwIfAborted();

  checkFolder(run.session.state.dir);
  await run.session.workspace.checkSandbox();

  return run.turn.isCommand ? runCommandTurn(run) : runTurn(run);
}

function classifyError(error: unknown): TurnError {
  if (error instanceof ModelError) {
    const { code, retryable, host } = error;
    return { code, retryable, host };
  }

  if (!(error instanceof Refusal)) return { code: "internal", retryable: false };
  return { code: error.code, retryable: ["unavailable", "storage_full"].includes(error.code) };
}

function logIfUnexpected({ log, state }: LiveSession, error: unknown): void {
  if (error instanceof Refusal || error instanceof ModelError) return;
  log.error({ session: state.id, err: error }, "turn failed");
}
