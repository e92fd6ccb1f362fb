import { rmSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errnoOf } from "../../base/errors.ts";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import { type LiveProcess, processTable } from "./process-table.ts";

/** Each command's processes inherit this variable, set to the command's id. */
export const COMMAND_ID_VARIABLE = "CHI_COMMAND_ID";
const TERM_GRACE_MS = 2000;
const KILL_GRACE_MS = 2000;

/** Names a command's record, `running/<leader>.<id>`. The file lists processes that were seen to be the command's. */
export interface CommandKey {
  sessionDir: string;
  /** The pid of its shell. */
  leader: number;
  id: string;
}

export const runningDir = (sessionDir: string): string => join(sessionDir, "running");
const recordPath = ({ sessionDir, leader, id }: CommandKey): string =>
  join(runningDir(sessionDir), `${leader}.${id}`);
const identity = ({ pid, birth }: LiveProcess): string => `${pid} ${birth}`;

function record(key: CommandKey, processes: LiveProcess[]): void {
  // Not synced: a power cut ends the processes as well.
  if (processes.length > 0)
    replaceFile(recordPath(key), processes.map(identity).join("\n"), { sync: false });
  else rmSync(recordPath(key), { force: true });
}

async function membersOf(leader: number): Promise<LiveProcess[]> {
  return (await processTable.list()).filter((each) => each.leader === leader);
}

/** Must finish before the command's shell is let go, so that nothing ever runs unrecorded. */
export async function recordStart(key: CommandKey): Promise<void> {
  const shell = await processTable.find(key.leader);
  record(key, shell ? [shell] : []);
}

/** After the shell has exited: records what it left running, or forgets the command. Returns how many are left. */
export async function recordExit(key: CommandKey): Promise<number> {
  const left = await membersOf(key.leader);
  if (readIfPresent(recordPath(key)) !== undefined) record(key, left);
  return left.length;
}

function signalGroups(processes: LiveProcess[], signal: NodeJS.Signals): void {
  for (const group of new Set(processes.map((each) => each.group))) {
    try {
      process.kill(-group, signal);
    } catch (error) {
      // Gone since it was listed, or run by another user through sudo.
      if (errnoOf(error) !== "ESRCH" && errnoOf(error) !== "EPERM") throw error;
    }
  }
}

/** TERM, then KILL, for a shell's process group and the groups that programs such as `timeout` made beside it. */
export async function endProcesses(leader: number): Promise<void> {
  let members = await membersOf(leader);
  signalGroups(members, "SIGTERM");
  // A stopped process acts on TERM only once it runs again.
  signalGroups(members, "SIGCONT");
  // Each grace counts from its own signal, however late that was sent.
  const termedAt = performance.now();
  let killedAt: number | undefined;
  for (let pause = 5; members.length > 0; pause = Math.min(pause * 2, 100)) {
    if (performance.now() - termedAt > TERM_GRACE_MS) {
      signalGroups(members, "SIGKILL");
      killedAt ??= performance.now();
      if (performance.now() - killedAt > KILL_GRACE_MS) return;
    }
    await sleep(pause);
    members = await membersOf(leader);
  }
}

/** A pid alone proves nothing, as it may have been reused: a member must have a recorded birth or carry the id. */
async function belongTo(key: CommandKey, members: LiveProcess[]): Promise<boolean> {
  const known = new Set(readIfPresent(recordPath(key))?.split("\n"));
  if (members.some((each) => known.has(identity(each)))) return true;
  for (const { pid } of members) {
    if ((await processTable.environment(pid)).includes(`${COMMAND_ID_VARIABLE}=${key.id}`))
      return true;
  }
  return false;
}

/** Ends whatever is left of one command, and forgets it. Returns whether anything was. */
export async function endCommand(key: CommandKey): Promise<boolean> {
  const isRunning = await belongTo(key, await membersOf(key.leader));
  if (isRunning) await endProcesses(key.leader);
  record(key, []);
  return isRunning;
}

/**
 * Ends every process that this session's commands have running, whichever worker started them, and returns the number
 * of such commands. Only the session's owner may call it, and not while it starts a command.
 */
export async function endLeftovers(sessionDir: string): Promise<number> {
  const names = await readdir(runningDir(sessionDir)).catch((error: unknown) => {
    if (errnoOf(error) === "ENOENT") return [];
    throw error;
  });
  const ended = await Promise.all(
    names.map((name) => {
      const [, leader, id] = /^(\d+)\.([0-9a-f-]{36})$/.exec(name) ?? [];
      if (id) return endCommand({ sessionDir, leader: Number(leader), id });
      rmSync(join(runningDir(sessionDir), name), { force: true });
      return false;
    }),
  );
  return ended.filter(Boolean).length;
}
