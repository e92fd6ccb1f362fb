import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type GitCall, ignoreGitError, readGit, runGit } from "../git.ts";
import { hasSecretName, startsLikePrivateKey } from "../secret-files.ts";
import { getUserCall, type Scope } from "./place.ts";
import { decodeList, encodeList, type RawPath, toText } from "./raw-path.ts";
import { type Change, type ChangeList, listSides, type Skipped } from "./snapshot.ts";

/** After this time, a set that its user forgot stops holding up the store's collection. */
const MAX_OPEN_MS = 600_000;
/** A larger file is not read to see whether it is a key. */
const MAX_KEY_BYTES = 64 * 1024;

/** Changes as two git trees, on which git can make a diff, a patch or a commit. */
export interface ChangeSet {
  /** They hold only the changed files, unless the set was made on a base. */
  before: string;
  after: string;
  /** For `runGit` and `streamGit`. Objects that git adds last until `close`. Make no refs. */
  git: Pick<GitCall, "cwd" | "env">;
  /** The object folder of `git`, which is removed on `close`. Temporary files may go there too. */
  scratch: string;
  /** Every changed file, including those that the trees leave out. */
  changes: Change[];
  /** Untracked files that hold secrets. The trees leave them out. */
  secrets: string[];
  /** Files whose content is gone. The trees leave them out. */
  lost: string[];
  skipped: Skipped[];
  /** Files that someone else changed meanwhile. */
  others: string[];
  /** False if it compares with the folder as it is now, and so can still change. */
  final: boolean;
  close(): void;
}

export interface ChangeSetOptions {
  final: boolean;
  /** A whole tree of the user's to which the changes are made, and where its objects are. */
  base?: { tree: string; borrowed: string[] };
}

/** The set takes over the scope's store, and closes it when it is closed. */
export async function createChangeSet(
  scope: Scope,
  { changes, others, skipped }: ChangeList,
  { final, base }: ChangeSetOptions,
): Promise<ChangeSet> {
  const { store } = scope;
  const borrowed = base?.borrowed ?? [];

  const secrets = await findSecrets(scope, changes);
  const lost = await findLost(scope, changes, borrowed);
  const shown = changes.filter(({ path }) => !secrets.has(path) && !lost.has(path));

  // New objects go elsewhere, so that the store gets no garbage and a full disk can still be read.
  const scratch = mkdtempSync(join(tmpdir(), "chi-changes-"));
  const objects = [join(store.dir, "objects"), ...borrowed];
  const git = store.getGitCall(objects, { GIT_OBJECT_DIRECTORY: scratch });

  const timer = setTimeout(close, MAX_OPEN_MS).unref();
  function close(): void {
    clearTimeout(timer);
    rmSync(scratch, { recursive: true, force: true });
    store.close();
  }

  const writeSide = (side: "before" | "after"): Promise<string> => {
    const call = { ...git, env: { ...git.env, GIT_INDEX_FILE: join(scratch, side) } };
    return writeTree(call, base?.tree, formatSide(shown, side, store.nullId));
  };

  try {
    return {
      before: base?.tree ?? (await writeSide("before")),
      after: await writeSide("after"),
      git,
      scratch,
      changes,
      secrets: [...secrets].map(toText),
      lost: [...lost].filter((path) => !secrets.has(path)).map(toText),
      skipped,
      others: others.map(toText),
      final,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

async function findSecrets(scope: Scope, changes: readonly Change[]): Promise<Set<RawPath>> {
  const { root, store, owner } = scope;
  const isKey = (id: string): boolean => {
    const bytes = store.getStoredSize(id) <= MAX_KEY_BYTES ? store.read(id) : undefined;
    return bytes !== undefined && startsLikePrivateKey(bytes);
  };
  const isSecret = (change: Change): boolean =>
    hasSecretName(join(root, toText(change.path))) ||
    listSides([change]).some(({ id }) => isKey(id));

  const secrets = new Set(changes.filter(isSecret).map(({ path }) => path));
  if (secrets.size === 0 || !existsSync(join(root, ".git"))) return secrets;

  // A file that the repository tracks is no secret from those who work on it.
  const call = getUserCall(owner, root);
  const tracked = await runGit(["ls-files", "-z"], call).catch(ignoreGitError);
  // Where the repository cannot say what it tracks, nothing that may be a secret is shown.
  if (!tracked) return secrets;

  for (const path of decodeList(tracked.bytes)) secrets.delete(path);
  return secrets;
}

async function findLost(
  { store }: Scope,
  changes: readonly Change[],
  borrowed: string[],
): Promise<Set<RawPath>> {
  const notOwn = listSides(changes).flatMap(({ id }) => (store.has(id) ? [] : [id]));
  const found = await store.readSizes(notOwn, borrowed);
  const missing = new Set(notOwn.filter((id) => !found.has(id)));

  const lost = changes.filter((change) => listSides([change]).some(({ id }) => missing.has(id)));
  return new Set(lost.map(({ path }) => path));
}

/** One side of the changes, as input for `git update-index --index-info`. */
function formatSide(changes: readonly Change[], side: "before" | "after", nullId: string): Buffer {
  const removals = changes
    .filter((change) => !change[side])
    .map(({ path }) => `0 ${nullId}\t${path}`);
  const additions = changes.flatMap(({ path, [side]: entry }) =>
    entry ? [`${entry.mode} ${entry.id}\t${path}`] : [],
  );
  return encodeList([...removals, ...additions]);
}

async function writeTree(call: GitCall, base: string | undefined, input: Buffer): Promise<string> {
  if (base) await runGit(["read-tree", base], call);

  await runGit(["update-index", "-z", "--index-info"], { ...call, input });
  return readGit(["write-tree", "--missing-ok"], call);
}
