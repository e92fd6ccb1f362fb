import type { Env } from "../../base/env.ts";
import type { SessionState } from "../../session/state.ts";
import type { SandboxPolicy } from "../../workspace/sandbox/policy.ts";
import type { Owner } from "../../workspace/snapshots/place.ts";

/** Describes a session to its snapshots. */
export function createOwner(
  { id, parentId, dir, setup }: SessionState,
  { stateDir, env, policy }: { stateDir: string; env: Env; policy: SandboxPolicy | undefined },
): Owner {
  const sandbox = policy && { folder: setup.worktree?.path ?? dir, policy };
  return { sessionId: id, parentId, dir, stateDir, env, sandbox };
}
