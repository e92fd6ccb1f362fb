import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256Hex } from "../../base/hash.ts";
import { readIfPresent } from "../../store/durable.ts";
import { isWithin } from "../folder.ts";
import { type GitCall, type GitEnv, gitEnv } from "../git.ts";
import { findRepository, type Repo } from "../repository.ts";
import { getStoresDir, ObjectStore } from "./object-store.ts";
import { type RawPath, toText } from "./raw-path.ts";

/** Which files a session's snapshots are of, and where they are kept. It is stored in the log. */
export interface Place {
  /** The top of the work tree or, outside a repository, the session's folder. */
  root: string;
  /** The name of the store. */
  store: string;
}

/** Whose snapshots they are. */
export interface Owner {
  sessionId: string;
  parentId?: string;
  /** The session's folder, which a restore never removes. */
  dir: string;
  stateDir: string;
  env: GitEnv;
  /** A worktree of chi's, whose git folders are known and are never looked for. */
  worktree?: Repo & { gitDir: string };
  /** Set in a sandbox, whose snapshots hold only what it may read in `folder`. */
  sandbox?: {
    folder: string;
    policy: { mayRead(path: string): boolean; mayWrite(path: string): boolean };
  };
}

/** An open store, as one session uses it for one work tree. */
export interface Scope {
  owner: Owner;
  root: string;
  store: ObjectStore;
  /** Whether the session's snapshots may hold this path. */
  covers(path: RawPath): boolean;
}

/** The repository around `dir`, passing over one whose git folder the session could have made. */
export function findTrustedRepository(dir: string, owner: Owner): Repo | undefined {
  if (owner.worktree) return owner.worktree;

  const repository = findRepository(dir);
  if (!repository) return undefined;

  const { root, common } = repository;
  const isForeign = owner.sandbox?.policy.mayWrite(common) ?? false;
  if (!isForeign && existsSync(join(common, "objects"))) return repository;
  return root === dirname(root) ? undefined : findTrustedRepository(dirname(root), owner);
}

/** Where a session's next snapshot belongs. It runs no process, and writes nothing. */
export function findPlace(owner: Owner): Place & { isRepository: boolean } {
  const repository = findTrustedRepository(owner.dir, owner);
  if (!repository) {
    const root = realpathSync.native(owner.dir);
    return { root, store: hashName(root), isRepository: false };
  }

  const config = readIfPresent(join(repository.common, "config")) ?? "";
  const suffix = /^\s*objectformat\s*=\s*sha256/im.test(config) ? "-sha256" : "";
  return { root: repository.root, store: hashName(repository.common) + suffix, isRepository: true };
}

/** How to run git on the user's own repository. Only for commands that read its index or refs. */
export function getUserCall({ env, worktree }: Owner, root: string): GitCall {
  const named = worktree && { GIT_DIR: worktree.gitDir, GIT_WORK_TREE: root };
  return { cwd: root, env: { ...gitEnv(env), ...named } };
}

export function hashName(path: string): string {
  return sha256Hex(path).slice(0, 16);
}

/** Opens a place's store. The caller closes `store`. */
export async function openScope(owner: Owner, { root, store }: Place): Promise<Scope> {
  const { sandbox, stateDir, env } = owner;
  const opened = await ObjectStore.open(join(getStoresDir(stateDir), store), env);

  // chi's state lies inside the work tree for someone whose home folder is a repository.
  const realStateDir = realpathSync.native(stateDir);
  const isStateInside = isWithin(realStateDir, root);

  const covers = (path: RawPath): boolean => {
    if (!sandbox && !isStateInside) return true;

    const absolute = join(root, toText(path));
    if (isStateInside && isWithin(absolute, realStateDir)) return false;
    return !sandbox || (isWithin(absolute, sandbox.folder) && sandbox.policy.mayRead(absolute));
  };
  return { owner, root, store: opened, covers };
}

export async function withScope<T>(
  owner: Owner,
  place: Place,
  work: (scope: Scope) => Promise<T>,
): Promise<T> {
  const scope = await openScope(owner, place);
  try {
    return await work(scope);
  } finally {
    scope.store.close();
  }
}
