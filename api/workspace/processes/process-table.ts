import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { setImmediate as nextTick } from "node:timers/promises";
import { promisify } from "node:util";
import { errnoOf } from "../../base/errors.ts";

export interface LiveProcess {
  pid: number;
  group: number;
  /** The pid of the shell that it descends from: its Unix session, or its group where `ps` does not tell that. */
  leader: number;
  /** Differs between any two processes that ever have this pid, also across reboots. */
  birth: string;
}

export interface ProcessTable {
  find(pid: number): Promise<LiveProcess | undefined>;
  /** Zombies are left out. */
  list(): Promise<LiveProcess[]>;
  /** The environment that a process started with, as text; empty when it cannot be seen. */
  environment(pid: number): Promise<string>;
}

function unlessGone(error: unknown): string {
  if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(errnoOf(error) ?? "")) return "";
  throw error;
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch (error) {
    return unlessGone(error);
  }
}

const bootId = (): string => readProc("sys/kernel/random/boot_id").trim();

function fromStat(pid: number, boot: string): LiveProcess | undefined {
  const stat = readProc(`${pid}/stat`);
  // The name, in brackets, may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (stat === "" || fields[0] === "Z" || fields[0] === "X") return undefined;
  return {
    pid,
    group: Number(fields[2]),
    leader: Number(fields[3]),
    birth: `${boot}/${fields[19]}`,
  };
}

export const procTable: ProcessTable = {
  find: async (pid) => fromStat(pid, bootId()),
  async list() {
    const boot = bootId();
    const found: LiveProcess[] = [];
    const pids = (await readdir("/proc")).map(Number).filter(Number.isInteger);
    for (const [index, pid] of pids.entries()) {
      if (index % 64 === 63) await nextTick();
      const live = fromStat(pid, boot);
      if (live) found.push(live);
    }
    return found;
  },
  environment: (pid) => readFile(`/proc/${pid}/environ`, "latin1").catch(unlessGone),
};

async function ps(args: string[]): Promise<string> {
  const env = { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" };
  try {
    return (await promisify(execFile)("ps", args, { env, maxBuffer: 64 * 1024 * 1024 })).stdout;
  } catch (error) {
    // Exit code 1 says that no process matched.
    if (error instanceof Object && "code" in error && error.code === 1) return "";
    throw error;
  }
}

async function fromPs(selection: string[]): Promise<LiveProcess[]> {
  const rows = (await ps([...selection, "-o", "pid=,pgid=,stat=,lstart="])).matchAll(
    /^ *(\d+) +(\d+) +[^Z ]\S* +(.+)$/gm,
  );
  return [...rows].map(([, pid, group, birth = ""]) => ({
    pid: Number(pid),
    group: Number(group),
    leader: Number(group),
    birth: birth.trim(),
  }));
}

export const psTable: ProcessTable = {
  find: async (pid) => (await fromPs(["-p", String(pid)]))[0],
  list: () => fromPs(["-A"]),
  environment: (pid) =>
    ps([process.platform === "darwin" ? "-Eww" : "eww", "-o", "command=", "-p", String(pid)]),
};

export const processTable: ProcessTable = process.platform === "linux" ? procTable : psTable;
