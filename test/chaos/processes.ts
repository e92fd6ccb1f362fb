// What /proc says of the processes of one home.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { Home } from "../support/chi.ts";

/** A process may end between any two looks. */
function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES"].includes(error.code)) return undefined;
    throw error;
  }
}

const proc = (path: string): string =>
  unlessGone(() => readFileSync(`/proc/${path}`, "latin1")) ?? "";

/** False for a zombie, and for a pid that another program has since been given. */
export const livesIn = (home: Home, pid: number): boolean =>
  proc(`${pid}/environ`).includes(`HOME=${home.root}\0`);

export const processesOf = (home: Home): number[] =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && livesIn(home, pid));

/** The marks of the model's commands that run now, in a sandbox or not. */
export const listRunningMarks = (home: Home): string[] =>
  processesOf(home).flatMap((pid) => proc(`${pid}/environ`).match(/(?<=MARK=)mark-\d+/) ?? []);

export const countDescriptors = (pid: number): number =>
  unlessGone(() => readdirSync(`/proc/${pid}/fd`))?.length ?? 0;

/** Also those that are just starting, which no file names yet. */
export function listWorkers(home: Home): number[] {
  // A child that a worker has just forked has its command line, and a higher pid.
  const newestFirst = processesOf(home).sort((a, b) => b - a);
  const byCommand = new Map(newestFirst.map((pid) => [proc(`${pid}/cmdline`), pid]));
  return [...byCommand].flatMap(([command, pid]) => (command.includes("worker.cjs") ? pid : []));
}

export function signal(home: Home, pid: number, name: NodeJS.Signals): boolean {
  return livesIn(home, pid) && unlessGone(() => process.kill(pid, name)) === true;
}

function logsOpenForWriting(pid: number): string[] {
  return (unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap((fd) => {
    const path = unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
    const writes =
      path?.endsWith("/events.jsonl") && /^flags:\s+\d*[12]$/m.test(proc(`${pid}/fdinfo/${fd}`));
    return writes ? [path] : [];
  });
}

/** A log counts only if its first writer still has it after the second was seen: else it was a handover. */
export function sharedLogs(workers: number[]): string[] {
  const writers = new Map<string, number>();
  return workers.flatMap((pid) =>
    logsOpenForWriting(pid).filter((path) => {
      const first = writers.get(path) ?? pid;
      writers.set(path, pid);
      return first !== pid && logsOpenForWriting(first).includes(path);
    }),
  );
}
