import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { ModelError } from "../models/errors.ts";
import { endTurn, type TurnEnding } from "../session/turn-events.ts";
import { checkFolder } from "../workspace/folder.ts";
import { runCommandTurn } from "./commands.ts";
import type { LiveSession } from "./feature.ts";
import { noOpenQuestion } from "./questions.ts";
import type { Run } from "./run.ts";
import { beforeEnd, runTurn } from "./turn-loop.ts";

/** How long interrupted work has to hand in what it has. */
const GRACE_MS = 8000;
const STORAGE_RETRY_MS = 1000;

/** Settles as `work` does, or rejects a short while after `signal` aborts, whatever `work` does. */
export function unlessAbandoned<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const giveUp = (): void => {
      timer = setTimeout(() => reject(signal.reason), GRACE_MS);
    };
    if (signal.aborted) giveUp();
    else signal.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
    });
  });
}

export function failure(session: LiveSession, error: unknown): TurnEnding {
  const expected = error instanceof Refusal || error instanceof ModelError;
  if (!expected) session.log.error({ session: session.state.id, err: error }, "turn failed");
  return { status: "failed", detail: messageOf(error) };
}

/** Told why a turn's ending cannot be written, each time that is tried. */
export type Stuck = (error: unknown) => void;

/** Ends a turn unless it has ended. On a full disk it waits for room, since a turn must never stay open. */
export async function endTurnWithRetry(
  session: LiveSession,
  turnId: string,
  ending: TurnEnding,
  stuck: Stuck,
): Promise<void> {
  while (!session.released.aborted && session.state.turnsById.get(turnId)?.endSeq === undefined) {
    try {
      session.commit(endTurn(session.state, turnId, ending));
    } catch (error) {
      session.log.warn({ session: session.state.id, err: error }, "cannot end a turn yet");
      stuck(error);
      await sleep(STORAGE_RETRY_MS, undefined, { ref: false });
    }
  }
}

async function work(run: Run): Promise<void> {
  if (!run.fresh) await noOpenQuestion(run.session, run.signal);
  checkFolder(run.session.state.dir);
  return run.turn.isCommand ? runCommandTurn(run) : runTurn(run);
}

/** Runs a turn until it has ended or the session is released. Never rejects. */
export async function completeTurn(run: Run, stuck: Stuck): Promise<void> {
  const { session } = run;
  try {
    await unlessAbandoned(work(run), run.signal);
  } catch (error) {
    if (run.over) return;
    run.abort(run.interruption ?? failure(session, error));
    await unlessAbandoned(beforeEnd(run), run.signal).catch((late) => failure(session, late));
    await endTurnWithRetry(
      session,
      run.id,
      { status: "failed", ...run.interruption, reply: run.partial },
      stuck,
    );
  }
}
