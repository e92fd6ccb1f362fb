// Which other sessions a session may know of and write to.
import type { LiveSession } from "../../engine/feature.ts";
import type { SessionState } from "../../session/state.ts";
import type { Summary } from "../../store/summary.ts";
import { isSandboxed } from "../../workspace/sandbox/create-policy.ts";

/**
 * A note steers the session that reads it, and a title tells of its work. So a sandboxed session
 * reaches only its parent and its delegates.
 */
export function mayReach(self: SessionState, peer: Summary["session"]): boolean {
  if (!isSandboxed(self.setup)) return true;
  if (peer.id === self.parentId || peer.parent_id === self.id) return true;

  // A chain's new link takes over the open jobs of the link before it.
  return [...self.delegations.values()].some((job) => job.session_id === peer.id);
}

/** Returns the id that a prefix names, among the sessions that this one may reach. */
export async function resolvePeer({ peers, state }: LiveSession, given: string): Promise<string> {
  if (!isSandboxed(state.setup)) return peers.store.resolve(given);

  await peers.index.refresh();
  const [peer, another] = [...peers.index.newestFirst()]
    .map(({ session }) => session)
    .filter((each) => each.id.startsWith(given.toLowerCase()) && mayReach(state, each));
  if (peer && !another) return peer.id;

  throw new Error(
    "A sandboxed session can leave notes only for its parent and its delegates. " +
      "list_sessions shows their ids.",
  );
}
