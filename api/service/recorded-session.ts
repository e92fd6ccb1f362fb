// A session's snapshots as the server sees them, and its files as they were at the end of a turn.

import { Refusal } from "../contract/refusal.ts";
import type { RecordedSession } from "../features/changes/change-sets.ts";
import { ChangeHistory, type TurnRecord } from "../features/changes/history.ts";
import { createOwner } from "../features/changes/owner.ts";
import { withoutSecrets } from "../models/secrets.ts";
import { requireTurn } from "../session/outcome.ts";
import type { SessionView } from "../store/session-view.ts";
import { createPolicy } from "../workspace/sandbox/create-policy.ts";
import { findPlace, withScope } from "../workspace/snapshots/place.ts";
import type { Snapshot } from "../workspace/snapshots/snapshot.ts";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot.ts";
import { checkOutSnapshot } from "../workspace/snapshots/whole-tree.ts";
import type { Api } from "./api.ts";

/** How far each log has been read, so that a page of many diffs reads it once. */
const histories = new WeakMap<SessionView, { history: ChangeHistory; cursor: number }>();

function readHistory(view: SessionView): ChangeHistory {
  const read = histories.get(view) ?? { history: new ChangeHistory(), cursor: 0 };
  histories.set(view, read);

  for (; read.cursor < view.state.cursor; read.cursor++)
    read.history.fold(view.read(read.cursor + 1));
  return read.history;
}

/** Reads what a session's log says about its files. */
export function readRecordedSession(api: Api, id: string): RecordedSession {
  const view = api.store.view(id);
  const { state, dir: sessionDir } = view;
  const history = readHistory(view);

  const config = api.config.get();
  const env = withoutSecrets(api.env, config);
  const policy = createPolicy({ state, sessionDir, config, env });
  const owner = createOwner(state, { stateDir: api.store.stateDir, env, policy });
  return { state, owner, history };
}

/** The commit that a session's worktree was at when a turn ended, if that was recorded. */
export function getCommitAtTurn(api: Api, id: string, turnId?: string): string | undefined {
  if (turnId === undefined) return undefined;

  const { state, history } = readRecordedSession(api, id);
  const getSeq = (turn: string): number => requireTurn(state, turn).startSeq ?? Infinity;

  const upToThen = [...history.turns.values()].filter((turn) => getSeq(turn.id) <= getSeq(turnId));
  return upToThen.findLast(({ record }) => record?.commit)?.record?.commit;
}

/**
 * Makes the files of `folder`, which is the top of another work tree of the same repository, what
 * the session's were when a turn ended or, with no turn, what they are now. Ignored files, the
 * index and HEAD are left alone.
 */
export async function checkOutTurn(
  api: Api,
  id: string,
  turnId: string | undefined,
  folder: string,
): Promise<void> {
  const session = readRecordedSession(api, id);
  const { owner } = session;
  const record = turnId === undefined ? undefined : findRecordAtEnd(session, turnId);

  const snapshot = await withScope(owner, findPlace(owner), async (scope): Promise<Snapshot> => {
    if (!record) return takeSnapshot(scope, { renew: "if_cheap" });

    const stored = record.checkpoint && scope.store.readJson<Snapshot>(record.checkpoint.snapshot);
    if (stored?.tree) return stored;
    throw new Refusal("conflict", "The files at that turn were not recorded. Choose another turn.");
  });

  // Nothing runs in the new work tree yet, so it needs no sandbox.
  const target = { ...owner, dir: folder, worktree: undefined, sandbox: undefined };
  await withScope(target, findPlace(target), (scope) => checkOutSnapshot(scope, snapshot));
}

/**
 * A turn that changed no file has no snapshot. The next turn's first one stands in for it, or the
 * previous turn's last, whichever no rollback parts from it. Undefined means the files as they are.
 */
function findRecordAtEnd(
  { state, history }: RecordedSession,
  turnId: string,
): TurnRecord | undefined {
  const getSeq = (id: string): number => requireTurn(state, id).startSeq ?? Infinity;
  const seq = getSeq(turnId);

  const recorded = [...history.turns.values()].filter(({ record }) => record);
  const previous = recorded.findLast(({ id }) => getSeq(id) <= seq);
  if (previous?.id === turnId) return previous.record;

  const next = recorded.find(({ id }) => getSeq(id) > seq);
  const nextSeq = next ? getSeq(next.id) : Infinity;
  const isParted = [...history.finishedCommands].some(
    (command) => getSeq(command) > seq && getSeq(command) < nextSeq,
  );
  return isParted && previous ? previous.record : next?.first;
}
