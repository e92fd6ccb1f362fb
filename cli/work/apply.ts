// Merges a session's changes into the work tree here. The merge is made in a scratch repository,
// so the user's index, refs and objects never change, and their files only once it has succeeded.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { EXIT, Failure } from "../failure.ts";
import { withScratchFolder } from "../io/scratch-folder.ts";
import { saveDownload } from "../io/streamed-file.ts";
import { LocalGit, type RawPath, showPath } from "./local-git.ts";
import { unbundle } from "./pull.ts";
import { type FileChange, listParents, swapFiles, UndoError, WorkTreeView } from "./work-tree.ts";

export type ApplyResult =
  { kind: "applied"; changes: FileChange[] } | { kind: "conflict"; paths: RawPath[] };

/** A part of a path that leaves its folder, or that some disk takes for `.git`. */
const FORBIDDEN_PART = /(^|\/)(\.{0,2}|\.git[. ]*|git~1)(\/|$)/i;

const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted" };

/** Applies a merge bundle, whose HEAD is the changed files and whose parent is how they were. */
export function applyBundle(
  user: LocalGit,
  bundle: AsyncIterable<Uint8Array>,
  signal: AbortSignal,
): Promise<ApplyResult> {
  return withScratchFolder(async (folder) => {
    const scratch = await createScratchRepository(user, folder);
    await saveDownload(join(folder, "bundle"), bundle);
    const theirs = await unbundle(scratch, join(folder, "bundle"));

    const entries = [
      ...(await listTree(scratch, `${theirs}^`)),
      ...(await listTree(scratch, theirs)),
    ];
    const paths = new Set(entries.map(getEntryPath));
    await checkPaths(user, entries);

    const { present, blocked } = surveyWorkTree(user.cwd, paths);
    if (blocked.length > 0) return { kind: "conflict", paths: blocked };

    const converter = await borrowSettings(user, folder);
    const ours = await recordFiles(user, converter, present, entries);
    const conflicts = await merge(scratch, `${theirs}^`, ours, theirs);
    if (conflicts.length > 0) return { kind: "conflict", paths: conflicts };

    const merged = await scratch.read(["write-tree"]);
    const changes = await listChanges(scratch, ours, merged);
    await writeChanges(converter, merged, changes, signal);
    return { kind: "applied", changes };
  });
}

/** It reads nobody's settings, so no filter or merge driver runs in it. */
async function createScratchRepository(user: LocalGit, folder: string): Promise<LocalGit> {
  const root = join(folder, "merge");
  mkdirSync(root);

  const scratch = new LocalGit(root, {
    PATH: user.env.PATH,
    LC_ALL: "C",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
  });
  const format = await user.read(["rev-parse", "--show-object-format"]);
  await scratch.run(["init", "--quiet", "--template=", `--object-format=${format}`]);

  // Its trees hold only some of a folder's files, so a folder can seem to have moved.
  await scratch.run(["config", "merge.directoryRenames", "false"]);
  return scratch.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: await findObjects(user) });
}

/** The user's git, with its line endings and filters, but the scratch repository's objects. */
async function borrowSettings(user: LocalGit, folder: string): Promise<LocalGit> {
  const count = Number(user.env.GIT_CONFIG_COUNT ?? 0);
  const settings = ["core.splitIndex", "core.safecrlf", "core.sparseCheckout", "core.ignoreStat"];
  const turnedOff = settings.flatMap((key, index) => [
    [`GIT_CONFIG_KEY_${count + index}`, key],
    [`GIT_CONFIG_VALUE_${count + index}`, "false"],
  ]);

  return user.with({
    ...Object.fromEntries(turnedOff),
    GIT_CONFIG_COUNT: String(count + settings.length),
    GIT_INDEX_FILE: join(folder, "index"),
    GIT_OBJECT_DIRECTORY: join(folder, "merge/.git/objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: await findObjects(user),
  });
}

/** Quoted, or a colon in the path would end it. */
async function findObjects(user: LocalGit): Promise<string> {
  const path = resolve(user.cwd, await user.read(["rev-parse", "--git-path", "objects"]));
  return `"${path.replace(/["\\]/g, "\\$&")}"`;
}

/** Each entry is `MODE TYPE ID<tab>PATH`. */
function listTree(git: LocalGit, commit: string): Promise<string[]> {
  return git.records(["ls-tree", "-r", "-z", commit]);
}

function getEntryPath(entry: string): RawPath {
  return entry.slice(entry.indexOf("\t") + 1);
}

/** The server is not trusted to name only files that it may change. */
async function checkPaths(user: LocalGit, entries: string[]): Promise<void> {
  const gitDir = realpathSync(
    resolve(user.cwd, await user.read(["rev-parse", "--git-common-dir"])),
  );
  const isInGitDir = (path: RawPath): boolean =>
    `${join(user.cwd, showPath(path))}/`.toLowerCase().startsWith(`${gitDir}/`.toLowerCase()) &&
    !user.cwd.startsWith(`${gitDir}/`);

  for (const entry of entries) {
    const path = getEntryPath(entry);
    if (/^\d+ blob /.test(entry) && !FORBIDDEN_PART.test(path) && !isInGitDir(path)) continue;

    const cause = `The server's changes name ${showPath(path)}, which is no file of the work tree.`;
    throw new Failure(`${cause} Nothing was changed.`, EXIT.failed, { code: "bad_response" });
  }
}

/** Finds which of the paths are files here, and which have something else in their way. */
function surveyWorkTree(
  root: string,
  paths: ReadonlySet<RawPath>,
): { present: RawPath[]; blocked: RawPath[] } {
  const view = new WorkTreeView(root);
  const isObstacle = (path: RawPath): boolean =>
    !paths.has(path) && view.stat(path)?.isDirectory() === false;

  const present: RawPath[] = [];
  const blocked: RawPath[] = [];
  for (const path of paths) {
    const stats = view.stat(path);

    if (stats?.isFile() || stats?.isSymbolicLink()) present.push(path);
    else if (stats && !stats.isDirectory()) blocked.push(path);
    else if ([...listParents(path), ...view.walk(path)].some(isObstacle)) blocked.push(path);
  }
  return { present, blocked };
}

/** Returns a tree of the files as `git add` would store them, ignored or not. */
async function recordFiles(
  user: LocalGit,
  converter: LocalGit,
  paths: RawPath[],
  theirEntries: string[],
): Promise<string> {
  // git converts a file by what the index has for it, so that is filled in first. The entries have
  // no times and no flags, which makes git read every file.
  const wanted = new Set(paths);
  const staged = await user.records(["ls-files", "--stage", "-z"]);
  const entries = [...theirEntries, ...staged.filter(isPlainIndexEntry)];
  const known = entries.filter((entry) => wanted.has(getEntryPath(entry)));

  await converter.run(["update-index", "-z", "--index-info"], known);
  await converter.run(["update-index", "--add", "--replace", "-z", "--stdin"], paths);
  return converter.read(["write-tree"]);
}

/** Whether a line of `ls-files --stage` is neither a side of a conflict nor a submodule. */
function isPlainIndexEntry(entry: string): boolean {
  return /^\d+ \w+ 0\t/.test(entry) && !entry.startsWith("160000");
}

/** Leaves the result in the scratch repository's index, and returns the paths in conflict. */
async function merge(
  scratch: LocalGit,
  base: string,
  ours: string,
  theirs: string,
): Promise<RawPath[]> {
  await scratch.run(["read-tree", "--reset", "-u", ours]);
  if ((await scratch.ask(["merge-recursive", base, "--", ours, theirs])) !== undefined) return [];

  const unmerged = await scratch.records(["ls-files", "--unmerged", "-z"]);
  if (unmerged.length === 0) throw new Failure("git could not merge. Nothing was changed.");
  return [...new Set(unmerged.map(getEntryPath))];
}

async function listChanges(git: LocalGit, from: string, to: string): Promise<FileChange[]> {
  const records = await git.records(["diff-tree", "-r", "-z", "--name-status", from, to]);

  const changes: FileChange[] = [];
  for (let index = 0; index < records.length; index += 2) {
    const [letter = "", path = ""] = records.slice(index, index + 2);
    changes.push({ path, status: STATUSES[letter] ?? "modified" });
  }
  return changes;
}

/** Every new file is made beside the work tree's own, on the same disk, before any is replaced. */
async function writeChanges(
  converter: LocalGit,
  tree: string,
  changes: FileChange[],
  signal: AbortSignal,
): Promise<void> {
  if (changes.length === 0) return;

  const staging = mkdtempSync(join(converter.cwd, ".chi-apply-"));
  try {
    mkdirSync(join(staging, "old"));
    const written = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
    await converter.run(["read-tree", tree]);
    await converter.run(["checkout-index", `--prefix=${staging}/new/`, "-z", "--stdin"], written);

    signal.throwIfAborted();
    swapFiles(converter.cwd, staging, changes);
  } catch (error) {
    if (!(error instanceof UndoError)) rmSync(staging, { recursive: true, force: true });
    throw error;
  }
  rmSync(staging, { recursive: true, force: true });
}
