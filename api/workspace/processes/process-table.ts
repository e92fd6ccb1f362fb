// Lists running processes: from /proc on Linux, and from `ps` elsewhere.
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { hasErrorCode } from "../../base/errors.ts";
import { waitForOwnRound } from "../../base/own-round.ts";

const READS_BETWEEN_YIELDS = 64;
const MAX_RECENT_PIDS = 256;
/** No machine uses up all of its pids in less time. */
const PID_WRAP_MS = 200;
const MAX_PS_BYTES = 64 * 1024 * 1024;
/** A row of `ps` for a process that is not a zombie: pid, group, state and start time. */
const PS_ROW = /^ *(\d+) +(\d+) +[^Z ]\S* +(.+)$/gm;

export interface LiveProcess {
  pid: number;
  group: number;
  /** The pid of the shell that it descends from: its Unix session or, with `ps`, its group. */
  leader: number;
  /** Differs between any two processes that ever have this pid, also across reboots. */
  birth: string;
}

/** A moment, with the last pid that Linux had given out by then. */
export interface PidMark {
  lastPid: number;
  /** By `performance.now()`. */
  at: number;
}

/** Zombies count as gone. */
export interface ProcessTable {
  find(pid: number): Promise<LiveProcess | undefined>;
  /** With `since`, it may leave out older processes. Reading all costs more than a short command. */
  list(since?: PidMark): Promise<LiveProcess[]>;
  /** The environment that a process started with, as text. Empty when it cannot be seen. */
  environment(pid: number): Promise<string>;
}

/** Reads the proc file system at `root`. A sandbox has one of its own, with its own pids. */
export function createProcTable(root: string): ProcessTable {
  let bootId: string | undefined;

  function readProcess(pid: number): LiveProcess | undefined {
    const stat = readProcFile(`${root}/${pid}/stat`);

    // The name, in brackets, may itself hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, , group, session] = fields;
    if (stat === "" || state === "Z" || state === "X") return undefined;

    bootId ??= readProcFile("/proc/sys/kernel/random/boot_id").trim();
    const startTime = fields[19];
    return { pid, group: Number(group), leader: Number(session), birth: `${bootId}/${startTime}` };
  }

  return {
    find: async (pid) => readProcess(pid),

    async list(since) {
      const recent = since && listPidsSince(since);
      if (!recent) await waitForOwnRound();

      const pids = recent ?? readdirSync(root).map(Number).filter(Number.isInteger);
      const found: LiveProcess[] = [];

      for (const [index, pid] of pids.entries()) {
        if ((index + 1) % READS_BETWEEN_YIELDS === 0) await waitForOwnRound();
        const live = readProcess(pid);
        if (live) found.push(live);
      }
      return found;
    },

    environment: (pid) => readFile(`${root}/${pid}/environ`, "latin1").catch(ignoreUnseen),
  };
}

/** Returns nothing on a system that does not tell. */
export function markPids(): PidMark | undefined {
  const at = performance.now();
  const lastPid = Number(readProcFile("/proc/sys/kernel/ns_last_pid"));
  return lastPid > 0 ? { lastPid, at } : undefined;
}

/** The pids that have been given out since, if they are few. Pids count up, and then wrap. */
function listPidsSince({ lastPid, at }: PidMark): number[] | undefined {
  const now = markPids();
  if (!now || performance.now() - at >= PID_WRAP_MS) return undefined;

  const length = now.lastPid - lastPid;
  const areFew = length >= 0 && length <= MAX_RECENT_PIDS;
  return areFew ? Array.from({ length }, (_, index) => lastPid + 1 + index) : undefined;
}

function readProcFile(path: string): string {
  try {
    if (!existsSync(path)) return "";
    return readFileSync(path, "utf8");
  } catch (error) {
    return ignoreUnseen(error);
  }
}

/** A process may end while it is being read, or be another user's. */
function ignoreUnseen(error: unknown): string {
  if (hasErrorCode(error, "ENOENT", "ESRCH", "EACCES", "EPERM")) return "";
  throw error;
}

export const psTable: ProcessTable = {
  find: async (pid) => (await listWithPs(["-p", String(pid)]))[0],
  list: () => listWithPs(["-A"]),

  environment(pid) {
    const withEnvironment = process.platform === "darwin" ? "-Eww" : "eww";
    return runPs([withEnvironment, "-o", "command=", "-p", String(pid)]);
  },
};

async function listWithPs(selection: string[]): Promise<LiveProcess[]> {
  const output = await runPs([...selection, "-o", "pid=,pgid=,stat=,lstart="]);

  return [...output.matchAll(PS_ROW)].map(([, pid, group, birth = ""]) => ({
    pid: Number(pid),
    group: Number(group),
    leader: Number(group),
    birth: birth.trim(),
  }));
}

async function runPs(args: string[]): Promise<string> {
  const env = { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" };

  try {
    const { stdout } = await promisify(execFile)("ps", args, { env, maxBuffer: MAX_PS_BYTES });
    return stdout;
  } catch (error) {
    const matchedNothing = error instanceof Object && "code" in error && error.code === 1;
    if (matchedNothing) return "";
    throw error;
  }
}

/** The machine's processes. */
export const processTable: ProcessTable =
  process.platform === "linux" ? createProcTable("/proc") : psTable;
