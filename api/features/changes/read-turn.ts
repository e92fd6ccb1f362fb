// Finding a turn's record in the store, whether this version wrote it or release 0.1.0 did.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SessionState } from "../../session/state.ts";
import { findRepository } from "../../workspace/repository.ts";
import {
  advanceTurnState,
  readTurnState,
  type TurnState,
} from "../../workspace/snapshots/checkpoint.ts";
import { getJournalPath } from "../../workspace/snapshots/journals.ts";
import {
  type LegacySnapshot,
  readLegacyChanges,
  readLegacyStart,
} from "../../workspace/snapshots/legacy.ts";
import { getStoresDir } from "../../workspace/snapshots/object-store.ts";
import { hashName, type Owner, type Place, type Scope } from "../../workspace/snapshots/place.ts";
import type { ChangeList } from "../../workspace/snapshots/snapshot.ts";
import type { TurnHistory } from "./history.ts";

/** Where a turn was recorded, or undefined if this machine has no snapshots of it. */
export function findTurnPlace(owner: Owner, { record }: TurnHistory): Place | undefined {
  if (record?.place && record.checkpoint) {
    const storeDir = join(getStoresDir(owner.stateDir), record.place.store);
    return existsSync(getJournalPath(storeDir, "kept", owner.sessionId)) ? record.place : undefined;
  }

  const legacy = record?.before && relocate(owner, record.before);
  if (!legacy || !existsSync(join(legacy.store, "HEAD"))) return undefined;

  const suffix = legacy.tree.length === 64 ? "-sha256" : "";
  return { root: legacy.root, store: hashName(dirname(legacy.objects)) + suffix };
}

/** Looks in the session's own folder only, wherever a log that was moved says. */
function relocate({ stateDir, sessionId }: Owner, snapshot: LegacySnapshot): LegacySnapshot {
  const store = join(stateDir, "sessions", sessionId, "snapshots", basename(snapshot.store));
  return { ...snapshot, store };
}

export function isEndRecorded({ record }: TurnHistory): boolean {
  return record?.ended === true || record?.after !== undefined;
}

/** The turn's latest checkpoint. The turn must have a place. */
export async function readLastState(scope: Scope, turn: TurnHistory): Promise<TurnState> {
  const { checkpoint, before } = turn.record ?? {};
  if (checkpoint) return readTurnState(scope, checkpoint);
  if (!before) throw new Error(`The turn ${turn.id} has no snapshot.`);

  return readLegacyStart(scope, relocate(scope.owner, before), turn.firstAt ?? 0);
}

/** What the turn changed or, if its end was not recorded, has changed up to now. */
export async function readChanges(scope: Scope, turn: TurnHistory): Promise<ChangeList> {
  const { checkpoint, ended, before, after } = turn.record ?? {};
  if (checkpoint && ended) return scope.store.readJson(checkpoint.changes);

  if (before && after) {
    return readLegacyChanges(scope, relocate(scope.owner, before), relocate(scope.owner, after));
  }

  const last = await readLastState(scope, turn);
  return (await advanceTurnState(scope, last, { turn: turn.id, periods: turn.periods })).list;
}

/** Why a turn that may have changed files has no whole record, as the end of a sentence. */
export function explainUnrecorded(state: SessionState, { record }: TurnHistory): string {
  const { dir, forkedFrom } = state;

  if (record?.failure) return `a snapshot failed: ${record.failure.trim().replace(/\.$/, "")}`;
  if (record) return "its snapshots have been removed";
  if (forkedFrom) return `the turn ran in the session ${forkedFrom}, of which this is a fork`;
  if (!findRepository(dir)) return `${dir} is not in a git repository`;
  return "the turn ran without git, outside a repository or on another machine";
}
