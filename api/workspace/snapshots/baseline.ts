// A work tree's baseline is a private copy of the user's index. `git status` against it finds the
// few files that a snapshot has to read, and the contents of all others are borrowed from the user.
//
// That is right only for an entry whose blob is the file byte for byte. Any other is taken out of
// the copy and listed in `watched`, and chi looks at that file itself.

import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import { isWithin } from "../folder.ts";
import { type GitCall, readGitBytes } from "../git.ts";
import { findRepository, type Repo } from "../repository.ts";
import { createGitDir } from "./object-store.ts";
import { createPause } from "./pause.ts";
import { findTrustedRepository, getUserCall, hashName, type Scope } from "./place.ts";
import { decodeList, encodeList, type RawPath, toText } from "./raw-path.ts";
import { MODES } from "./snapshot.ts";
import { getSignature, type WorkTree } from "./work-tree.ts";

/** A filtered file over this size is not copied while it is unchanged, as under Git LFS. */
const MAX_COPIED_FILTERED_BYTES = 1024 * 1024;
const INTENT_TO_ADD = 0x2000_0000;
const CONVERTED = ":(exclude,attr:!filter !working-tree-encoding)";

/** One entry of `git ls-files -z -v --stage --debug`. */
const INDEX_ENTRY =
  /(\S) (\d+) (\w+) \d\t([^\0]*)\0.*\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+)\tflags: (\w+)\n/g;

/** A tracked file that git cannot be trusted to compare. */
export interface WatchedFile {
  path: RawPath;
  /** Its blob in the user's index. */
  gitId: string;
  /** Its signature at a time when the user's git held it to be unchanged. */
  cleanSignature?: string;
  /** While it has that signature, it is not read. */
  isLazy?: boolean;
}

export interface Baseline {
  root: string;
  tree: string;
  borrowed: string[];
  submodules: RawPath[];
  watched: WatchedFile[];
  /** The user's index, and its signature when it was copied. */
  userIndex: { path: string; signature: string; bytes: number };
  /** Tells the repository from another that is later made at the same path. */
  identity: string;
  excludesFile: string;
}

interface IndexEntry {
  /** `H` is an ordinary entry, and `S` one that a sparse checkout may leave out. */
  tag: string;
  mode: string;
  id: string;
  path: RawPath;
  mtimeMs: number;
  size: number;
  flags: number;
}

type Call = Pick<GitCall, "cwd" | "env">;

/** The private git folder that holds a work tree's baseline. */
export function getBaselineDir({ store, root }: Pick<Scope, "store" | "root">): string {
  return join(store.dir, "trees", hashName(root));
}

/** Reads a file of JSON that a power cut may have left empty. */
export function readCache<T>(path: string): T | undefined {
  const text = readIfPresent(path);
  return text?.endsWith("\n") ? JSON.parse(text) : undefined;
}

export function writeCache(path: string, value: object): void {
  replaceFile(path, `${JSON.stringify(value)}\n`, { sync: false });
}

export function readBaseline(baselineDir: string): Baseline | undefined {
  return readCache(join(baselineDir, "baseline.json"));
}

/** How to run git on the work tree against its baseline. */
export function getBaselineCall(scope: Scope, borrowed: string[] = []): Call {
  const dir = getBaselineDir(scope);
  const env = { GIT_DIR: dir, GIT_WORK_TREE: scope.root, GIT_INDEX_FILE: join(dir, "index") };
  return scope.store.getGitCall(borrowed, env);
}

function signFile(path: string): string {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return stats ? getSignature(stats) : "";
}

function identify({ common }: Repo): string {
  const { ino, birthtimeMs } = fs.statSync(join(common, "objects"));
  return `${common} ${ino} ${birthtimeMs}`;
}

/** What has become of the repository since the baseline was made. */
export function checkBaseline(scope: Scope, baseline: Baseline): "same" | "newer" | "replaced" {
  const repository = findTrustedRepository(scope.root, scope.owner);
  if (!repository || identify(repository) !== baseline.identity) return "replaced";

  const { path, signature } = baseline.userIndex;
  return signFile(path) === signature ? "same" : "newer";
}

/** Makes the work tree's baseline anew. The caller holds the lock of its folder. */
export async function createBaseline(scope: Scope, workTree: WorkTree): Promise<Baseline> {
  const { root, store } = scope;
  const repository = findTrustedRepository(root, scope.owner);
  if (repository?.root !== root) throw new Error(`${root} is no longer a git repository.`);

  const dir = getBaselineDir(scope);
  const userCall = getUserCall(scope.owner, root);
  const { index, excludesFile } = await locateFiles(userCall);
  const bytes = fs.statSync(index, { throwIfNoEntry: false })?.size ?? 0;
  const userIndex = { path: index, signature: signFile(index), bytes };

  fs.rmSync(join(dir, "baseline.json"), { force: true });
  createGitDir(dir, store.format);
  linkExcludes(dir, repository);
  copyIndex(scope, index, join(dir, "index"));

  const borrowed = [join(repository.common, "objects")];
  const entries = await readIndex(getBaselineCall(scope, borrowed));
  const files = entries.filter(({ mode }) => mode !== MODES.submodule);
  const watched = await findWatched(scope, workTree, files, { borrowed, userCall });

  const submodules = entries.filter(({ mode }) => mode === MODES.submodule).map(({ path }) => path);
  const inner = await readSubmodules(scope, repository, submodules);
  borrowed.push(...inner.borrowed);

  const { nullId } = store;
  const removed = [...watched.map(({ path }) => path), ...submodules];
  const input = encodeList([...removed.map((path) => `0 ${nullId}\t${path}`), ...inner.lines]);
  const update = ["update-index", "--no-split-index", "-z", "--index-info"];
  await readGitBytes(update, { ...getBaselineCall(scope, borrowed), input });

  const tree = await commitIndex(scope);
  const identity = identify(repository);
  const baseline = {
    root,
    tree,
    borrowed,
    submodules: inner.folders,
    watched,
    userIndex,
    identity,
    excludesFile,
  };
  writeCache(join(dir, "baseline.json"), baseline);
  return baseline;
}

async function locateFiles(userCall: Call): Promise<{ index: string; excludesFile: string }> {
  const { cwd, env } = userCall;
  const usual = join(env.XDG_CONFIG_HOME || join(env.HOME ?? "/", ".config"), "git/ignore");
  const readPath = async (...args: string[]): Promise<string> =>
    resolve(cwd, (await readGitBytes(args, userCall)).toString().replace(/\n$/, ""));

  const [index, excludesFile] = await Promise.all([
    readPath("rev-parse", "--git-path", "index"),
    readPath("config", "--path", "--default", usual, "core.excludesFile"),
  ]);
  return { index, excludesFile };
}

function linkExcludes(dir: string, { common }: Repo): void {
  fs.rmSync(join(dir, "info/exclude"), { force: true });
  fs.symlinkSync(join(common, "info/exclude"), join(dir, "info/exclude"));
}

function copyIndex({ store }: Scope, from: string, to: string): void {
  fs.rmSync(to, { force: true });
  const stats = fs.statSync(from, { throwIfNoEntry: false });
  if (!stats) return;

  // git writes a second copy whenever it updates the first.
  store.checkRoom(2 * stats.size);
  fs.copyFileSync(from, to);

  // git tells by the index's own time which files changed too soon to trust their times.
  const writtenAt = Math.floor(stats.mtimeMs / 1000);
  fs.utimesSync(to, writtenAt, writtenAt);

  for (const name of fs.readdirSync(dirname(from))) {
    if (!name.startsWith("sharedindex.")) continue;
    fs.copyFileSync(join(dirname(from), name), join(dirname(to), name));
  }
}

async function readIndex(call: Call): Promise<IndexEntry[]> {
  const output = await readGitBytes(["ls-files", "-z", "-v", "--stage", "--debug"], call);
  const pause = createPause();
  const entries: IndexEntry[] = [];

  for (const match of output.toString("latin1").matchAll(INDEX_ENTRY)) {
    const [, tag = "", mode = "", id = "", path = "", seconds, nanoseconds, size, flags] = match;
    const mtimeMs = Number(seconds) * 1000 + Number(nanoseconds) / 1e6;
    entries.push({ tag, mode, id, path, mtimeMs, size: Number(size), flags: Number(`0x${flags}`) });
    if (entries.length % 1000 === 0) await pause();
  }
  return entries;
}

async function findWatched(
  { store }: Scope,
  workTree: WorkTree,
  entries: IndexEntry[],
  { borrowed, userCall }: { borrowed: string[]; userCall: Call },
): Promise<WatchedFile[]> {
  const listFiles = async (...pathspecs: string[]): Promise<Set<RawPath>> =>
    new Set(decodeList(await readGitBytes(["ls-files", "-z", "--", ...pathspecs], userCall)));

  const ids = entries.map(({ id }) => id);
  const [blobSizes, filtered] = await Promise.all([
    store.readSizes(ids, borrowed),
    listFiles(".", CONVERTED),
  ]);
  const inLfs = filtered.size > 0 ? await listFiles(":(attr:filter=lfs)") : filtered;

  const canCompare = ({ tag, id, path, size, flags }: IndexEntry): boolean => {
    if (tag.toUpperCase() === "S") return workTree.stat(path) === undefined;
    if (tag !== "H" || flags & INTENT_TO_ADD || filtered.has(path)) return false;

    // Sizes that agree rule out converted line endings. At size 0, git compares the bytes.
    return blobSizes.has(id) && (size === 0 || size === blobSizes.get(id));
  };

  const watch = ({ tag, id, path, size, mtimeMs }: IndexEntry): WatchedFile => {
    const stats = workTree.stat(path);
    const isClean = tag === "H" && stats?.size === size && Math.abs(stats.mtimeMs - mtimeMs) < 0.01;
    if (!isClean) return { path, gitId: id };

    const isLarge = inLfs.has(path) || (filtered.has(path) && size > MAX_COPIED_FILTERED_BYTES);
    const isLazy = isLarge && size !== blobSizes.get(id);
    return { path, gitId: id, cleanSignature: getSignature(stats), isLazy };
  };

  return entries.filter((entry) => !canCompare(entry)).map(watch);
}

/**
 * Lists the files of checked-out submodules as lines for `git update-index --index-info`. Only
 * their indexes are read, never their config.
 */
async function readSubmodules(
  scope: Scope,
  outer: Repo,
  paths: RawPath[],
): Promise<{ lines: string[]; borrowed: string[]; folders: RawPath[] }> {
  let lines: string[] = [];
  const borrowed: string[] = [];
  const folders: RawPath[] = [];

  for (const path of paths) {
    const folder = join(scope.root, toText(path));
    const inner = findRepository(folder);
    if (inner?.root !== folder) continue;

    // A sandbox can point a submodule's `.git` at any repository on the machine.
    if (scope.owner.sandbox && !isWithin(inner.common, outer.common)) continue;

    const objects = join(inner.common, "objects");
    const call = scope.store.getGitCall([objects], { GIT_INDEX_FILE: join(inner.common, "index") });
    const entries = (await readIndex(call)).map((each) => ({
      ...each,
      path: `${path}/${each.path}`,
    }));

    const files = entries.filter(({ mode }) => mode !== MODES.submodule);
    const nested = entries.filter(({ mode }) => mode === MODES.submodule).map((each) => each.path);
    const deeper = await readSubmodules(scope, outer, nested);

    const ownLines = files.map((each) => `${each.mode} ${each.id}\t${each.path}`);
    lines = [...lines, ...ownLines, ...deeper.lines];
    borrowed.push(objects, ...deeper.borrowed);
    folders.push(`${path}/`, ...deeper.folders);
  }
  return { lines, borrowed, folders };
}

/**
 * Makes the index's tree the private HEAD, so that `git status` compares only the disk with it.
 * Nothing is borrowed meanwhile, so the store gets trees of its own that no `git gc` can remove.
 */
async function commitIndex(scope: Scope): Promise<string> {
  const output = await readGitBytes(["write-tree", "--missing-ok"], getBaselineCall(scope));
  const tree = output.toString().trim();

  const commit = await scope.store.write(formatCommit(tree), "commit");
  replaceFile(join(getBaselineDir(scope), "HEAD"), `${commit}\n`, { sync: false });
  return tree;
}

/** The commit that stands for a baseline's tree. */
export function formatCommit(tree: string): Buffer {
  return Buffer.from(`tree ${tree}\nauthor chi <> 0 +0000\ncommitter chi <> 0 +0000\n\n`);
}
