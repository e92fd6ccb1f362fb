// What chi keeps about each worktree that it made. The worktree `NAME` has a folder `.NAME` beside
// it, so the record outlives the session and the state folder, and no sandbox can write to it.
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import * as z from "zod";
import { parseJson } from "../../base/json.ts";
import type { Paths } from "../../config/paths.ts";
import { Worktree } from "../../contract/worktrees.ts";
import { readIfPresent, replaceFileAsync } from "../../store/durable.ts";

const WorktreeRecord = Worktree.extend({
  /** The session that it was made for, and the state folder that holds that session. */
  sessionId: z.string(),
  stateDir: z.string(),
  /** The git folder that the repository's worktrees share. */
  common: z.string(),
  /** False for a branch that was there before, which chi never deletes. */
  ownsBranch: z.boolean(),
  setup: z.string().optional(),
});
export type WorktreeRecord = z.infer<typeof WorktreeRecord>;

type Located = Pick<Worktree, "path">;

/**
 * A fact about a worktree, kept as an empty file.
 * - `ready`: it was made whole. Without this it is half made or half removed, and holds no work.
 * - `set-up`: its set-up command has run.
 * - `sandboxed`: a sandbox has been given it, so git trusts nothing in it.
 */
type Mark = "ready" | "set-up" | "sandboxed";

/** The folder that holds the worktrees, by its real path once it exists. */
export function getWorktreesFolder({ data }: Pick<Paths, "data">): string {
  const folder = join(data, "worktrees");
  return existsSync(folder) ? realpathSync.native(folder) : folder;
}

export function getRecordFolder({ path }: Located): string {
  return join(dirname(path), `.${basename(path)}`);
}

/** The worktree's own git folder, found without reading the `.git` file that is in the worktree. */
export function getGitDir({ common, path }: WorktreeRecord): string {
  return join(common, "worktrees", basename(path));
}

export async function saveRecord(record: WorktreeRecord): Promise<void> {
  await replaceFileAsync(join(getRecordFolder(record), "record.json"), JSON.stringify(record));
}

/** Returns undefined if chi made no worktree at this path, or has removed it. */
export function readRecord({ path }: Located): WorktreeRecord | undefined {
  const text = readIfPresent(join(getRecordFolder({ path }), "record.json"));
  if (text === undefined) return undefined;

  const record = WorktreeRecord.safeParse(parseJson(text)).data;
  return record?.path === path ? record : undefined;
}

/** Returns the record of the worktree that holds the real path `dir`, if chi made one there. */
export function findRecord(paths: Pick<Paths, "data">, dir: string): WorktreeRecord | undefined {
  const folder = getWorktreesFolder(paths);
  const [name] = relative(folder, dir).split("/");
  if (!name || name.startsWith(".")) return undefined;

  return readRecord({ path: join(folder, name) });
}

/** Returns the path of each worktree of which anything is left: its files, its record or both. */
export function listWorktreePaths(paths: Pick<Paths, "data">): string[] {
  const folder = getWorktreesFolder(paths);
  if (!existsSync(folder)) return [];

  const folders = readdirSync(folder, { withFileTypes: true }).filter((it) => it.isDirectory());
  const names = new Set(folders.map(({ name }) => name.replace(/^\./, "")));
  return [...names].sort().map((name) => join(folder, name));
}

export function hasMark(worktree: Located, mark: Mark): boolean {
  return existsSync(join(getRecordFolder(worktree), mark));
}

export async function setMark(worktree: Located, mark: Mark): Promise<void> {
  if (!hasMark(worktree, mark)) await replaceFileAsync(join(getRecordFolder(worktree), mark), "");
}

export function clearMark(worktree: Located, mark: Mark): void {
  rmSync(join(getRecordFolder(worktree), mark), { force: true });
}

/** Returns the part of a record that a session shows. */
export function describeWorktree({ path, branch, base, repository }: Worktree): Worktree {
  return { path, branch, base, repository };
}

/** Returns the folder of the user's checkout that `dir` stands for: itself, outside a worktree. */
export function getCheckoutFolder(dir: string, worktree: Worktree | undefined): string {
  return worktree ? join(worktree.repository, relative(worktree.path, dir)) : dir;
}

/** Returns the record of a session's worktree, or undefined if it has none or that is gone. */
export function getSessionRecord({
  worktree,
}: {
  worktree?: Worktree;
}): WorktreeRecord | undefined {
  return worktree && readRecord(worktree);
}
