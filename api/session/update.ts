// What a change of a session's settings writes to its log.
import type { ParentLevel } from "../contract/common.ts";
import type { EventDraft } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { Refusal } from "../contract/refusal.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import type { OrderFields } from "./orders.ts";
import { grantLevel } from "./permissions.ts";
import type { SessionState } from "./state.ts";

/** A request to change some of a session's settings. */
export type Update = OrderFields<"update">;

/** Applies changes to metadata, where `null` removes a key. Refuses a result that is too large. */
export function mergeMetadata(
  old: Record<string, unknown>,
  changes: Record<string, unknown>,
): Record<string, unknown> {
  const entries = Object.entries({ ...old, ...changes }).filter(([, value]) => value !== null);
  const merged = Object.fromEntries(entries);

  if (Buffer.byteLength(JSON.stringify(merged)) > LIMITS.metadata_bytes) {
    const detail = `A session's metadata may hold at most ${LIMITS.metadata_bytes} bytes of JSON.`;
    throw new Refusal("too_large", detail);
  }
  return merged;
}

/** Returns the events for a change of settings, or none when nothing would change. */
export function decideUpdate(
  state: SessionState,
  update: Update,
  configured: ParentLevel,
): EventDraft[] {
  const setup = findChanges(state.setup, update, configured);
  if (Object.keys(setup).length === 0) return [];

  const updated: EventDraft = { type: "session.updated", setup, by: update.by };
  const reason = findRewriteReason(state.setup, setup);
  if (!reason || !hasStartedTurn(state)) return [updated];

  return [updated, { type: "context.rewritten", reason }];
}

function findChanges(
  current: SessionSetup,
  { setup, by }: Update,
  configured: ParentLevel,
): SessionSetup {
  const { metadata, parent_answers: level } = setup;
  const wanted = {
    ...setup,
    metadata: metadata && mergeMetadata(current.metadata ?? {}, metadata),
    parent_answers: level && grantLevel(level, current.parent_answers, configured, by),
  };

  const before: Record<string, unknown> = current;
  const changed = Object.entries(wanted).filter(
    ([key, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(before[key]),
  );
  return Object.fromEntries(changed);
}

/** Names the change, if any, after which the model's cached prompt is of no use. */
function findRewriteReason(
  current: SessionSetup,
  changes: SessionSetup,
): "model" | "thinking" | undefined {
  // Another alias of the same model may bring other settings.
  const alias = changes.model_alias;
  if (alias !== undefined && alias !== (current.model_alias ?? "")) return "model";

  if (changes.model !== undefined) return "model";
  if (changes.thinking !== undefined) return "thinking";
  return undefined;
}

function hasStartedTurn(state: SessionState): boolean {
  return state.totals.steps > 0 || state.turns.some((turn) => turn.startSeq !== undefined);
}
