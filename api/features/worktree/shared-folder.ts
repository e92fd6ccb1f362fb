import type { Feature, LiveSession } from "../../engine/feature.ts";
import { forgetTurn, getSharedFolderWarning, registerTurn } from "../../workspace/running-turns.ts";

/** Warns a turn that starts in a checkout where another session's is running. */
export function sharedFolderWarning(session: LiveSession): Feature {
  const { state, peers } = session;
  let unregister: (() => void) | undefined;

  return {
    beforeTurn(run) {
      // This comes first, so that of two turns that start together, one at least sees the other.
      unregister = registerTurn(peers.store, state);

      const text = run.fresh ? getSharedFolderWarning(peers.store, state) : undefined;
      if (!text) return;
      run.commit([{ type: "notice", turn_id: run.id, code: "shared_folder", level: "warn", text }]);
    },

    close() {
      forgetTurn(session.state);
    },

    opened() {
      session.listen(({ type }) => {
        if (type !== "turn.ended" || state.turn) return;
        unregister?.();
        unregister = undefined;
      });
    },
  };
}
