import type { SessionIndex } from "../../store/session-index.ts";
import { isWithin } from "../../workspace/folder.ts";
import type { WorktreeRecord } from "../../workspace/worktrees/record.ts";

/** Returns the ids of the sessions that work in a worktree, which stays while there is one. */
export async function listUsers(index: SessionIndex, record: WorktreeRecord): Promise<string[]> {
  await index.refresh();

  // A damaged log may not say where its session works.
  return [...index.newestFirst()]
    .map(({ session }) => session)
    .filter(({ id, dir }) => (dir ? isWithin(dir, record.path) : id === record.sessionId))
    .map(({ id }) => id);
}
