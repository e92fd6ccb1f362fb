import type { Env } from "../../base/env.ts";
import type { SessionState } from "../../session/state.ts";
import type { SandboxPolicy } from "../../workspace/sandbox/policy.ts";
import type { Owner } from "../../workspace/snapshots/place.ts";
import { getGitDir, getSessionRecord } from "../../workspace/worktrees/record.ts";

/** Describes a session to its snapshots. */
export function createOwner(
  { id, parentId, dir, setup }: SessionState,
  { stateDir, env, policy }: { stateDir: string; env: Env; policy: SandboxPolicy | undefined },
): Owner {
  const sandbox = policy && { folder: setup.worktree?.path ?? dir, policy };

  const record = getSessionRecord(setup);
  const worktree = record && {
    root: record.path,
    common: record.common,
    gitDir: getGitDir(record),
  };
  return { sessionId: id, parentId, dir, stateDir, env, worktree, sandbox };
}
