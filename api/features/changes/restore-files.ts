// The files' half of /rollback and /redo.

import { join } from "node:path";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionState } from "../../session/state.ts";
import {
  appendKept,
  type KeptRestore,
  readKept,
  syncJournal,
} from "../../workspace/snapshots/journals.ts";
import { getStoresDir } from "../../workspace/snapshots/object-store.ts";
import { type Owner, type Scope, withScope } from "../../workspace/snapshots/place.ts";
import { type RawPath, toText } from "../../workspace/snapshots/raw-path.ts";
import {
  planRestore,
  type RestorePlan,
  restore,
  reverseChanges,
} from "../../workspace/snapshots/restore.ts";
import { type Change, type ChangeList, NO_CHANGES } from "../../workspace/snapshots/snapshot.ts";
import type { TurnHistory } from "./history.ts";
import { explainUnrecorded, findTurnPlace, isEndRecorded, readChanges } from "./read-turn.ts";

const NAMES_SHOWN = 20;

/** `all` is all files or none, `partial` those that can be restored, `conversation` none. */
export type RestoreMode = "all" | "partial" | "conversation";

export interface RestoreRequest {
  owner: Owner;
  mode: RestoreMode;
  /** The turn of the slash command. */
  command: string;
}

/** The last rollback or redo that began to write this turn's files. */
export function findLastRestore(owner: Owner, turn: TurnHistory): KeptRestore | undefined {
  const place = findTurnPlace(owner, turn);
  if (!place) return undefined;

  const lines = readKept(join(getStoresDir(owner.stateDir), place.store), owner.sessionId);
  return lines
    .filter((line) => line.kind !== "checkpoint")
    .findLast((line) => line.turn === turn.id);
}

/** Puts back the files that a turn changed and says what it did, or refuses and changes nothing. */
export async function undoFiles(
  state: SessionState,
  turn: TurnHistory,
  request: RestoreRequest,
): Promise<string> {
  const { owner, mode } = request;
  if (mode === "conversation") return "Files are as the turn left them.";
  if (!turn.isChanging) return "It changed no files.";

  const place = findTurnPlace(owner, turn);
  if (mode === "all") checkRecordIsWhole(state, turn, place !== undefined);
  if (!place) {
    const why = explainUnrecorded(state, turn);
    return `Files are as the turn left them: they were not recorded, because ${why}.`;
  }

  return withScope(owner, place, async (scope) => {
    const list = await readListToUndo(scope, turn);
    const lines = await restoreList(scope, list, { ...request, kind: "rollback", turn: turn.id });

    const changed = new Set(list.changes.map(({ path }) => path));
    const others = list.others.filter((path) => !changed.has(path)).map(toText);
    const shared = list.others.filter((path) => changed.has(path)).map(toText);
    const skipped = list.skipped.map(({ path, reason }) =>
      reason === "not_a_repository" ? "what commands changed outside a git repository" : path,
    );

    return [
      ...lines,
      ...formatNames("Left alone, because the turn did not change them:", others),
      ...formatNames("Someone else also changed these, and that was kept:", shared),
      ...formatNames("Not recorded, so left as they are:", skipped),
    ].join("\n");
  });
}

function checkRecordIsWhole(state: SessionState, turn: TurnHistory, isStored: boolean): void {
  if (turn.record?.failure) {
    const cause = `The turn's files were not recorded, because ${explainUnrecorded(state, turn)}.`;
    throw new Refusal("conflict", `${cause} ${describeWaysOut("rollback")}`);
  }

  if (isStored && !isEndRecorded(turn)) {
    const cause = "The turn's end was not recorded, so its changes cannot be told from later ones.";
    const see = `\`chi sessions diff ${state.id} --turn ${turn.id}\` shows the likely ones.`;
    throw new Refusal("conflict", `${cause} ${see} ${describeWaysOut("rollback")}`);
  }
}

/** A turn whose end was not recorded is judged by file times, which a restore has then changed. */
async function readListToUndo(scope: Scope, turn: TurnHistory): Promise<ChangeList> {
  const earlier = isEndRecorded(turn) ? undefined : findLastRestore(scope.owner, turn);
  return earlier ? scope.store.readJson(earlier.changes) : readChanges(scope, turn);
}

/** Gives back what a turn's rollback took, and says what it did, or refuses and changes nothing. */
export async function redoFiles(turn: TurnHistory, request: RestoreRequest): Promise<string> {
  const { owner, mode } = request;
  if (!turn.isChanging) return "It changed no files.";

  const place = findTurnPlace(owner, turn);
  if (!place || mode === "conversation") return "Files are as they were.";

  return withScope(owner, place, async (scope) => {
    // Release 0.1.0 kept no note of its rollbacks, each of which took all of a turn's changes.
    const undone = findLastRestore(owner, turn);
    const list: ChangeList = undone
      ? scope.store.readJson(undone.changes)
      : await readChanges(scope, turn);

    return (await restoreList(scope, list, { ...request, kind: "redo", turn: turn.id })).join("\n");
  });
}

async function restoreList(
  scope: Scope,
  list: ChangeList,
  { kind, turn, command, mode }: RestoreRequest & Pick<KeptRestore, "kind" | "turn">,
): Promise<string[]> {
  const orient = (each: Change[]): Change[] => (kind === "rollback" ? reverseChanges(each) : each);
  const plan = await planRestore(scope, orient(list.changes));
  if (mode === "all") checkPlanIsWhole(plan, kind);

  // Noted first, so that either command can pick up after a kill.
  const changes = await scope.store.writeJson({ ...NO_CHANGES, changes: orient(plan.possible) });
  await scope.store.sync([changes]);
  appendKept(scope, { kind, turn, changes, command });
  await syncJournal(scope, "kept");

  const { written, removed, overtaken } = await restore(scope, plan, command);
  const done = [
    ...formatNames("Restored", written.map(toText)),
    ...formatNames("Removed", removed.map(toText)),
  ];
  const nothing = "No file was restored. What commands change in ignored files is not recorded.";
  const newer = [...plan.conflicts, ...overtaken].map(toText);

  return [
    ...(done.length > 0 ? done : [nothing]),
    ...formatNames("Left alone, because they have changed since:", newer),
    ...formatNames("Left alone, because their earlier content is gone:", plan.lost.map(toText)),
  ];
}

function checkPlanIsWhole({ conflicts, lost }: RestorePlan, kind: KeptRestore["kind"]): void {
  const list = (paths: RawPath[]): string => joinNames(paths.map(toText));

  if (conflicts.length > 0) {
    const cause = `that would overwrite later changes to ${list(conflicts)}`;
    const detail = `Nothing was restored, because ${cause}. ${describeWaysOut(kind)}`;
    throw new Refusal("conflict", detail, { reason: "files_changed" });
  }

  if (lost.length > 0) {
    const cause = `The earlier content of ${list(lost)} is gone`;
    const why = "as happens if git prunes it before chi has a copy";
    throw new Refusal("conflict", `${cause}, ${why}. ${describeWaysOut(kind)}`);
  }
}

function describeWaysOut(kind: KeptRestore["kind"]): string {
  return `/${kind} partial restores what it can, and /${kind} conversation leaves the files.`;
}

function formatNames(label: string, names: string[]): string[] {
  return names.length > 0 ? [`${label} ${joinNames(names)}.`] : [];
}

/** A name with a line break or another control character is quoted. */
function joinNames(names: string[]): string {
  const quote = (name: string): string => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);
  const more = names.length - NAMES_SHOWN;

  return names.slice(0, NAMES_SHOWN).map(quote).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
