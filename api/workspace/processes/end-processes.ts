import { setTimeout as sleep } from "node:timers/promises";
import { hasErrorCode } from "../../base/errors.ts";
import { type LiveProcess, type PidMark, processTable } from "./process-table.ts";

const TERM_GRACE_MS = 2000;
const KILL_GRACE_MS = 2000;
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 100;

/** Some processes to end, on the machine or in a sandbox. */
export interface ProcessSet {
  /** Those that still run, as `kill` names them: a negative number is a process group. */
  findTargets(): Promise<number[]>;
  signal(target: number, signal: NodeJS.Signals): void;
}

/** Sends TERM, and KILL to what is left after a grace. It gives up on what even that cannot end. */
export async function terminate(processes: ProcessSet): Promise<void> {
  let targets = await processes.findTargets();
  const signalAll = (signal: NodeJS.Signals): void => {
    for (const target of new Set(targets)) processes.signal(target, signal);
  };

  signalAll("SIGTERM");
  // A stopped process acts on TERM only once it runs again.
  signalAll("SIGCONT");

  // Each grace counts from its own signal, however late that was sent.
  const termSentAt = performance.now();
  let killSentAt: number | undefined;

  for (let ms = FIRST_PAUSE_MS; targets.length > 0; ms = Math.min(ms * 2, LONGEST_PAUSE_MS)) {
    if (performance.now() - termSentAt > TERM_GRACE_MS) {
      signalAll("SIGKILL");
      killSentAt ??= performance.now();
      if (performance.now() - killSentAt > KILL_GRACE_MS) return;
    }

    await sleep(ms);
    targets = await processes.findTargets();
  }
}

/** The machine's processes that descend from the shell `leader` and have not called `setsid`. */
export async function listDescendants(leader: number, since?: PidMark): Promise<LiveProcess[]> {
  const all = await processTable.list(since);
  return all.filter((each) => each.leader === leader);
}

/** Ends a shell's process group, and the groups that programs such as `timeout` made beside it. */
export function endProcesses(leader: number): Promise<void> {
  return terminate({
    findTargets: async () => (await listDescendants(leader)).map(({ group }) => -group),
    signal: signalProcess,
  });
}

/** Signals a process of the machine or, by a negative number, a process group. */
export function signalProcess(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch (error) {
    // It has gone since it was listed, or runs as another user through sudo.
    if (!hasErrorCode(error, "ESRCH", "EPERM")) throw error;
  }
}
