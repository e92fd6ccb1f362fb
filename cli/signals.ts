// The signals that ask a process to end, for a command that has something to do before it does.
import { constants } from "node:os";
import { Failure } from "./failure.ts";

/** Those beside Ctrl-C's SIGINT, which every command handles. */
export const OTHER_ENDING_SIGNALS = ["SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Returns the exit code that a shell gives a process which this signal has ended. */
export function getSignalExitCode(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** Returns the failure that a signal ends a command with. */
export function createInterruption(signal: NodeJS.Signals): Failure {
  const detail = signal === "SIGINT" ? "Interrupted." : `Interrupted by ${signal}.`;
  return new Failure(detail, getSignalExitCode(signal), { code: "interrupted" });
}

/** Returns a signal that aborts `ms` after the given one does, which must not have yet. */
export function delayAbort(signal: AbortSignal, ms: number): AbortSignal {
  const delayed = new AbortController();
  const startTimer = (): void => void setTimeout(() => delayed.abort(signal.reason), ms).unref();

  signal.addEventListener("abort", startTimer, { once: true });
  return delayed.signal;
}
