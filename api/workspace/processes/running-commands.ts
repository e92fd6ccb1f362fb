// A record on disk of each command that runs outside a sandbox, so that a later worker can end what
// a dead one left behind. A sandbox needs none: it dies with its worker.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { ignoreMissing } from "../../base/errors.ts";
import { readIfPresent, replaceFile, storageError } from "../../store/durable.ts";
import { endProcesses, listDescendants } from "./end-processes.ts";
import { type LiveProcess, type PidMark, processTable } from "./process-table.ts";

/** Each command's processes inherit this variable, set to the command's id. */
export const COMMAND_ID_VARIABLE = "CHI_COMMAND_ID";
const RECORD_NAME = /^(\d+)\.([0-9a-f-]{36})$/;

/** Names the file `running/<leader>.<id>`, which lists the processes seen to be the command's. */
export interface CommandKey {
  sessionDir: string;
  /** The pid of its shell. */
  leader: number;
  id: string;
}

export function getRunningDir(sessionDir: string): string {
  return join(sessionDir, "running");
}

/** Must finish before the command's shell is let go, so that nothing ever runs unrecorded. */
export function recordStart(key: CommandKey, shell: LiveProcess | undefined): void {
  if (!shell) return;

  // Unlike a later record, this one may be cut short by a kill: nothing has run by then.
  try {
    writeFileSync(getRecordPath(key), formatIdentity(shell), { mode: 0o600 });
  } catch (error) {
    throw storageError(error);
  }
}

/** Records what an exited shell left running, or forgets the command. Returns how many are left. */
export async function recordExit(key: CommandKey, start: PidMark | undefined): Promise<number> {
  const left = await listDescendants(key.leader, start);

  const isStillRecorded = existsSync(getRecordPath(key));
  if (isStillRecorded) writeRecord(key, left);
  return left.length;
}

/** Ends whatever is left of one command, and forgets it. Returns whether anything was left. */
export async function endCommand(key: CommandKey): Promise<boolean> {
  const isRunning = await isStillRunning(key);
  if (isRunning) await endProcesses(key.leader);

  writeRecord(key, []);
  return isRunning;
}

/**
 * Ends what the session's commands have running, whichever worker started them, and returns the
 * number of such commands. Only the session's owner may call it, and not while it starts a command.
 */
export async function endLeftovers(sessionDir: string): Promise<number> {
  const folder = getRunningDir(sessionDir);
  const names = (await readdir(folder).catch(ignoreMissing)) ?? [];

  const ending = names.map((name) => {
    const [, leader, id] = RECORD_NAME.exec(name) ?? [];
    if (id) return endCommand({ sessionDir, leader: Number(leader), id });

    rmSync(join(folder, name), { force: true });
    return false;
  });

  const wereRunning = await Promise.all(ending);
  return wereRunning.filter(Boolean).length;
}

/** The pid may have been reused, so a process must have a recorded birth or carry the id. */
async function isStillRunning(key: CommandKey): Promise<boolean> {
  const candidates = await listDescendants(key.leader);

  const recorded = new Set(readIfPresent(getRecordPath(key))?.split("\n"));
  if (candidates.some((each) => recorded.has(formatIdentity(each)))) return true;

  for (const { pid } of candidates) {
    const environment = await processTable.environment(pid);
    if (environment.includes(`${COMMAND_ID_VARIABLE}=${key.id}`)) return true;
  }
  return false;
}

function writeRecord(key: CommandKey, processes: LiveProcess[]): void {
  if (processes.length === 0) {
    rmSync(getRecordPath(key), { force: true });
    return;
  }

  // It is not synced, because a power cut ends the processes as well.
  replaceFile(getRecordPath(key), processes.map(formatIdentity).join("\n"), { sync: false });
}

function getRecordPath({ sessionDir, leader, id }: CommandKey): string {
  return join(getRunningDir(sessionDir), `${leader}.${id}`);
}

function formatIdentity({ pid, birth }: LiveProcess): string {
  return `${pid} ${birth}`;
}
