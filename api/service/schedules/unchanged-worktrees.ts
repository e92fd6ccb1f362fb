import { checkAtRest } from "../../session/busy.ts";
import { firstSeqOf } from "../../session/outcome.ts";
import type { Summary } from "../../store/summary.ts";
import type { Api } from "../api.ts";
import { takeLockFromWorker } from "../remove-session.ts";
import { removeWorktreeIfUnchanged } from "../worktrees/release.ts";

/**
 * Removes those worktrees of a run's session and of its delegates that hold no work. The sessions
 * stay, for their conversations and their cost. Throws `busy` if the run's session is at work.
 */
export async function removeUnchangedWorktrees(api: Api, id: string): Promise<void> {
  if (isCarriedOn(api, id)) return;

  const lock = await takeLockFromWorker(api, id);
  try {
    checkAtRest(api.store.view(id).state);

    const delegates = await listDelegates(api, id);
    const isInUse = delegates.some(({ needs_worker, session }) => needs_worker || session.question);
    if (isInUse || isCarriedOn(api, id)) return;

    // A delegate's branch goes first, so that a commit that both have stays on its parent's.
    const family = [id, ...delegates.map(({ session }) => session.id)].reverse();
    for (const member of family) await removeWorktreeIfUnchanged(api, member, family);
  } finally {
    lock.drop();
  }
}

/** Whether a caller has sent another turn. One that chi starts, as for a report, has no sender. */
function isCarriedOn({ store }: Api, id: string): boolean {
  const view = store.view(id);
  return view.state.turns.slice(1).some((turn) => view.read(firstSeqOf(turn)).by !== undefined);
}

/** Those of every depth, each after its parent. */
async function listDelegates({ workers }: Api, id: string): Promise<Summary[]> {
  await workers.index.refresh();
  const all = [...workers.index.newestFirst()];

  const listBelow = (parentId: string): Summary[] =>
    all
      .filter(({ session }) => session.parent_id === parentId)
      .flatMap((child) => [child, ...listBelow(child.session.id)]);
  return listBelow(id);
}
