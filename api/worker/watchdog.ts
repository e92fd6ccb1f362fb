import { readFileSync } from "node:fs";
import { errnoOf } from "../base/errors.ts";

export const CHECK_MS = 250;
/** Silence is counted in checks, not by the clock, so that a stall of this process is not blamed. */
const CHECKS_UNTIL_PING = 2;
export const CHECKS_UNTIL_FROZEN = 12;
/** For a process that is using the processor or the disk, and so is more likely slow than stuck. */
const CHECKS_UNTIL_STUCK = 80;

interface Watched {
  /** Whether the worker owes an answer. */
  isAwaited(): boolean;
  /** Asks something that a worker answers at once, whatever its sessions are doing. */
  ping(): void;
  getPid(): number | undefined;
  onFrozen(): void;
}

/** Notices when a worker that owes an answer has stopped saying anything at all. */
export class Watchdog {
  /** True until the worker is next heard from. */
  isFrozen = false;

  private silentChecks = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly worker: Watched) {}

  /** Call when the worker has been asked something. */
  start(): void {
    this.timer ??= setInterval(() => this.check(), CHECK_MS).unref();
  }

  /** Call when the worker says anything. */
  reset(): void {
    this.silentChecks = 0;
    this.isFrozen = false;
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.silentChecks = 0;
  }

  private check(): void {
    const { worker } = this;
    if (this.isFrozen || !worker.isAwaited()) {
      this.stop();
      return;
    }

    this.silentChecks++;
    if (this.silentChecks === CHECKS_UNTIL_PING) worker.ping();
    if (this.silentChecks < CHECKS_UNTIL_FROZEN) return;
    if (this.silentChecks < CHECKS_UNTIL_STUCK && isAtWork(worker.getPid())) return;

    this.isFrozen = true;
    worker.onFrozen();
  }
}

/** Whether a process is running or waiting for the disk. False where the system does not say. */
function isAtWork(pid: number | undefined): boolean {
  if (pid === undefined) return false;

  try {
    return /\) [RD] [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch (error) {
    if (errnoOf(error)) return false;
    throw error;
  }
}

/** Says which worker is frozen, and what a person can do about it. */
export function describeFrozenWorker(socket: string, pid: number | undefined): string {
  if (pid === undefined) {
    const advice = "End the process that has this path on its command line.";
    return `The worker at ${socket} does not answer. ${advice}`;
  }

  return (
    `The worker with pid ${pid} does not answer. If it was stopped, \`kill -CONT ${pid}\` ` +
    `continues it. After \`kill -9 ${pid}\`, its sessions go on in another worker.`
  );
}
