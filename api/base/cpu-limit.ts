import { createContext, Script } from "node:vm";
import { hasErrorCode } from "./errors.ts";

/** By how much the time limit is multiplied in each attempt. */
const ATTEMPT_FACTORS = [1, 2, 4];

/**
 * Interrupts synchronous work, even inside a regular expression, so that one session cannot stall
 * a worker.
 */
export class CpuLimit {
  private readonly context: { work?: () => void } = createContext({});
  private readonly script = new Script("work()");

  /**
   * Runs `work`, and returns false if it was cut short.
   *
   * The work must be able to start over from any point. The watchdog also counts time in which the
   * process did not run, so work that got under half of its time is started again with more.
   */
  run(ms: number, work: () => void): boolean {
    for (const factor of ATTEMPT_FACTORS) {
      const before = process.cpuUsage();
      if (this.attempt(ms * factor, work)) return true;

      const { user, system } = process.cpuUsage(before);
      const usedMs = (user + system) / 1000;
      if (usedMs >= ms / 2) break;
    }

    return false;
  }

  private attempt(ms: number, work: () => void): boolean {
    this.context.work = work;

    try {
      this.script.runInContext(this.context, { timeout: ms });
      return true;
    } catch (error) {
      if (hasErrorCode(error, "ERR_SCRIPT_EXECUTION_TIMEOUT")) return false;
      throw error;
    } finally {
      this.context.work = undefined;
    }
  }
}
