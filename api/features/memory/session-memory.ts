import type { EventDraft } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { isSmall } from "../../guardrails/rules/model-match.ts";
import { Memory } from "../../memory/memory.ts";
import type { MemoryModel } from "../../memory/names.ts";

/** The memories that a session sees, under today's config. */
export function getSessionMemory({ config, state }: LiveSession): Memory {
  const indexWarnTokens = config.latest().memory.index_warn_tokens;
  return new Memory(config.paths, state.dir, {
    muted: state.setup.muted_memories,
    indexWarnTokens,
  });
}

/** The session's model, as overlays and model notes name it. */
export async function getMemoryModel(session: LiveSession): Promise<MemoryModel> {
  const { id, name, alias } = (await session.model()).target;
  return { id: name, alias, small: isSmall(id, session.config.latest().guardrails.small_models) };
}

/** The events that add to the session's used memories, which are in order of first use. */
export function createUseEvents({ state }: LiveSession, names: readonly string[]): EventDraft[] {
  const before = state.setup.used_memories ?? [];
  const used_memories = [...new Set([...before, ...names])];
  if (used_memories.length <= before.length) return [];

  return [{ type: "session.updated", setup: { used_memories } }];
}
