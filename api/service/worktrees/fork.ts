// A fork of a session in a worktree gets one of its own, as the parent's was at the forked turn.
import type { SessionState } from "../../session/state.ts";
import { findCommit, inGitDir } from "../../workspace/worktrees/git-calls.ts";
import { readCommitAtTurn } from "../../workspace/worktrees/private-git/layout.ts";
import { getSessionRecord } from "../../workspace/worktrees/record.ts";
import type { Api } from "../api.ts";
import { checkOutTurn, getCommitAtTurn } from "../recorded-session.ts";
import type { NewWorktree } from "./provide.ts";

/** With no turn named, it is the parent's worktree as it is now, or as its last turn left it. */
export async function planForkWorktree(
  api: Api,
  parent: SessionState,
  namedTurnId: string | undefined,
): Promise<NewWorktree | undefined> {
  const record = getSessionRecord(parent.setup);
  if (!record) return undefined;

  // The fork's diff shows the work that it starts with, too.
  const plan = { setup: record.setup, measureFrom: record.base };

  const lastEnded = parent.turns.findLast(({ startSeq, endSeq }) => startSeq && endSeq);
  const turnId = namedTurnId ?? (parent.turn && lastEnded?.id);
  if (parent.turn && turnId === undefined) return { ...plan, base: record.base };

  const changeFiles: NewWorktree["changeFiles"] = ({ path }) =>
    checkOutTurn(api, parent.id, turnId, path);
  if (turnId === undefined) return { ...plan, changeFiles };

  // git may have collected a commit that was later rebased away. The files are right all the same.
  const commit = readCommitAtTurn(record, turnId) ?? getCommitAtTurn(api, parent.id, turnId);
  const found = commit && (await findCommit(commit, inGitDir(record.common, api.env)));
  return { ...plan, base: found || record.base, changeFiles };
}
