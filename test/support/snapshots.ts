// Snapshots without a server: a turn is one command, which is a function of the test's.

import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { createChangeSet } from "../../api/workspace/snapshots/change-set.ts";
import { advanceTurnState, startTurnState } from "../../api/workspace/snapshots/checkpoint.ts";
import { formatDiff } from "../../api/workspace/snapshots/diff.ts";
import { findPlace, openScope, withScope } from "../../api/workspace/snapshots/place.ts";
import { toText } from "../../api/workspace/snapshots/raw-path.ts";
import { planRestore, restore, reverseChanges } from "../../api/workspace/snapshots/restore.ts";
import { plainGitEnv, scratchFolder } from "./folders.ts";

export function createOwner(dir, { stateDir = scratchFolder(), ...rest } = {}) {
  mkdirSync(stateDir, { recursive: true });
  return { sessionId: randomUUID(), dir, stateDir, env: plainGitEnv, ...rest };
}

export function recordTurn(owner, command) {
  const place = findPlace(owner);

  return withScope(owner, place, async (scope) => {
    const first = await startTurnState(scope, { scan: true });
    const periods = [{ id: "call", start: Date.now() }];
    await command();

    const last = await advanceTurnState(scope, first, { turn: "turn", periods });
    return { owner, place, ...JSON.parse(JSON.stringify(last)) };
  });
}

export async function diff({ owner, place, list }, maxBytes?) {
  const set = await createChangeSet(await openScope(owner, place), list, { final: true });
  return formatDiff(set, { maxBytes }).finally(set.close);
}

/** Restores all of the turn's files or none. */
export function rollBack({ owner, place, list }) {
  return withScope(owner, place, async (scope) => {
    const plan = await planRestore(scope, reverseChanges(list.changes));
    const { conflicts, lost } = plan;
    if (conflicts.length + lost.length > 0) return { conflicts, lost, changed: [] };

    const { written, removed } = await restore(scope, plan, "rollback");
    return { conflicts, lost, changed: [...written, ...removed].map(toText).sort() };
  });
}

/** The bytes in all the files below a folder. */
export function measureFolder(dir) {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.reduce(
    (sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size,
    0,
  );
}
