// Gives a new session its worktree: a new one, or the one that its folder is already in.
import type { Env } from "../../base/env.ts";
import type { ConfigSource } from "../../config/source.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Worktree, WorktreeRequest } from "../../contract/worktrees.ts";
import { withoutSecrets } from "../../models/secrets.ts";
import { SessionIndex } from "../../store/session-index.ts";
import type { Store } from "../../store/store.ts";
import { checkFolder } from "../../workspace/folder.ts";
import { createWorktree, type WorktreePlan } from "../../workspace/worktrees/create.ts";
import {
  listOwnRecords,
  removeAbandoned,
  removeUnfinished,
} from "../../workspace/worktrees/leftovers.ts";
import { withWorktreeLock } from "../../workspace/worktrees/locks.ts";
import { createPrivateGit } from "../../workspace/worktrees/private-git/create.ts";
import {
  describeWorktree,
  hasMark,
  setMark,
  type WorktreeRecord,
} from "../../workspace/worktrees/record.ts";
import { removeWorktree } from "../../workspace/worktrees/remove.ts";
import {
  checkOwnsGitFolder,
  findSource,
  getRecordedSource,
  type WorktreeSource,
} from "../../workspace/worktrees/source.ts";
import { findUnsavedWork } from "../../workspace/worktrees/unsaved-work.ts";
import { listUsers } from "./users.ts";

/** A worktree that is to be made. */
export interface NewWorktree
  extends NonNullable<WorktreeRequest>,
    Pick<WorktreePlan, "defaultBase" | "measureFrom" | "changeFiles"> {
  /** Only the config asks for it, so a folder that can have none goes without. */
  isDefault?: boolean;
}

export interface PlaceRequest {
  id: string;
  /** The folder that was asked for. */
  dir: string;
  /** The worktree that `dir` is in. */
  current?: WorktreeRecord;
  wanted?: NewWorktree;
  sandboxed: boolean;
}

/** Where a session will work. */
export interface Place {
  dir: string;
  worktree?: Worktree;
  warnings: string[];
}

/** Writes the session. Returns false if its id is taken. */
type StoreSession = (place: Place) => Promise<boolean>;

interface Context {
  env: Env;
  config: ConfigSource;
  store: Store;
}

/**
 * Finds or makes the session's place, and calls `storeSession` while nothing can remove it. A new
 * worktree is removed again if no session comes of that. Returns false if the id is taken.
 */
export async function provideWorktree(
  context: Context,
  request: PlaceRequest,
  storeSession: StoreSession,
): Promise<boolean> {
  const { dir, current, wanted } = request;
  const env = withoutSecrets(context.env, context.config.latest());
  if (!wanted && current) return joinWorktree(request, current, env, storeSession);
  if (!wanted) return storeSession({ dir, warnings: [] });

  let source: WorktreeSource;
  try {
    source = current ? getRecordedSource(dir, current, env) : await findSource(dir, env);
  } catch (error) {
    if (!wanted.isDefault || !isOutsideGit(error)) throw error;

    const warning = `The session has no worktree: ${dir} is in no git repository with a commit.`;
    return storeSession({ dir, warnings: [warning] });
  }

  if (request.sandboxed && !current) await checkOwnsGitFolder(source);
  return makeWorktree({ ...context, env }, request, { ...wanted, source }, storeSession);
}

function isOutsideGit(error: unknown): boolean {
  const reason = error instanceof Refusal && error.fields.reason;
  return reason === "no_repository" || reason === "no_commit";
}

function joinWorktree(
  { dir, sandboxed }: PlaceRequest,
  record: WorktreeRecord,
  env: Env,
  storeSession: StoreSession,
): Promise<boolean> {
  return withWorktreeLock(record, async () => {
    checkFolder(dir);
    if (!hasMark(record, "ready")) {
      throw new Refusal("bad_dir", `${record.path} is half made. Run \`chi doctor --repair\`.`);
    }

    if (sandboxed) {
      await setMark(record, "sandboxed");
      await createPrivateGit(record, env);
    }
    return storeSession({ dir, worktree: describeWorktree(record), warnings: [] });
  });
}

async function makeWorktree(
  context: Context,
  { id, sandboxed }: PlaceRequest,
  wanted: NewWorktree & { source: WorktreeSource },
  storeSession: StoreSession,
): Promise<boolean> {
  const { env, config, store } = context;

  await removeUnfinished(config.paths, env);

  return withWorktreeLock({ stateDir: config.paths.state, sessionId: id }, async () => {
    if (store.has(id)) {
      // Whoever made it may have been killed before its sync.
      await store.syncList();
      return false;
    }
    await removeAttempts(context, id);

    const plan = { ...wanted, sessionId: id, sandboxed };
    const { record, dir, warnings } = await createWorktree(plan, config.paths, env);
    try {
      return await storeSession({ dir, worktree: describeWorktree(record), warnings });
    } finally {
      if (!store.has(id)) await removeWorktree(record, env);
    }
  });
}

/** A repeat of a request has the same id, and a kill may have left that request's worktree. */
async function removeAttempts({ env, config, store }: Context, id: string): Promise<void> {
  for (const record of listOwnRecords(config.paths, (path) => path.includes(id.slice(0, 8)))) {
    if (record.sessionId !== id) continue;

    if (hasMark(record, "ready")) {
      if ((await listUsers(new SessionIndex(store), record)).length > 0) continue;
      if ((await findUnsavedWork(record, env)).length > 0) continue;
    }
    await removeAbandoned(record, env);
  }
}
