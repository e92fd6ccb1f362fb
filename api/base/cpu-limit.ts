import { types } from "node:util";
import { createContext, Script } from "node:vm";

/** Interrupts synchronous work, even inside a regular expression, so that one session cannot stall a worker. */
export class CpuLimit {
  private readonly slot: { work?: () => void } = createContext({});
  private readonly script = new Script("work()");

  /**
   * False when the work was cut short. It must be able to start over from any point: the watchdog also counts time in
   * which the process did not run, so work that got under half of its time is started again with more.
   */
  run(ms: number, work: () => void): boolean {
    for (const stretch of [1, 2, 4]) {
      const before = process.cpuUsage();
      if (this.attempt(ms * stretch, work)) return true;
      const { user, system } = process.cpuUsage(before);
      if ((user + system) / 1000 >= ms / 2) break;
    }
    return false;
  }

  private attempt(ms: number, work: () => void): boolean {
    this.slot.work = work;
    try {
      this.script.runInContext(this.slot, { timeout: ms });
      return true;
    } catch (error) {
      // This error belongs to the other context, so `instanceof` does not know it.
      if (
        types.isNativeError(error) &&
        "code" in error &&
        error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT"
      )
        return false;
      throw error;
    } finally {
      this.slot.work = undefined;
    }
  }
}
