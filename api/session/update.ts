import type { ParentLevel } from "../contract/common.ts";
import type { Draft, Sender } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { Refusal } from "../contract/refusal.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import { grantLevel } from "./parent-gate.ts";
import type { SessionState } from "./state.ts";

export interface Update {
  /** A model is already resolved; metadata is what to merge. */
  setup: Omit<SessionSetup, "parent_answers"> & { parent_answers?: ParentLevel };
  by: Sender;
}

export function mergeMetadata(
  old: Record<string, unknown>,
  changes: Record<string, unknown>,
): Record<string, unknown> {
  const merged = Object.fromEntries(
    Object.entries({ ...old, ...changes }).filter(([, value]) => value !== null),
  );
  if (Buffer.byteLength(JSON.stringify(merged)) <= LIMITS.metadata_bytes) return merged;
  throw new Refusal(
    "too_large",
    `A session's metadata may hold at most ${LIMITS.metadata_bytes} bytes of JSON.`,
  );
}

/** The events for a change of settings; none when nothing would change. */
export function decideUpdate(
  state: SessionState,
  { setup: wanted, by }: Update,
  configured: ParentLevel,
): Draft[] {
  const own: Record<string, unknown> = state.setup;
  const { metadata, parent_answers } = wanted;
  const next = {
    ...wanted,
    metadata: metadata && mergeMetadata(state.setup.metadata ?? {}, metadata),
    parent_answers:
      parent_answers && grantLevel(parent_answers, state.setup.parent_answers, configured, by),
  };
  const changed = Object.entries(next).filter(
    ([key, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(own[key]),
  );
  if (changed.length === 0) return [];
  const setup: SessionSetup = Object.fromEntries(changed);
  // Another alias of the same model may bring other settings.
  const realiased =
    setup.model_alias !== undefined && setup.model_alias !== (own.model_alias ?? "");
  const reason = realiased
    ? "model"
    : (["model", "thinking"] as const).find((key) => setup[key] !== undefined);
  const updated: Draft = { type: "session.updated", setup, by };
  const requested =
    state.totals.steps > 0 || state.turns.some((turn) => turn.startSeq !== undefined);
  return reason && requested ? [updated, { type: "context.rewritten", reason }] : [updated];
}
