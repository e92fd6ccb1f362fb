import type { Draft } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { isSmall } from "../../guardrails/rules/model-match.ts";
import { Memory } from "../../memory/memory.ts";
import type { MemoryModel } from "../../memory/names.ts";

export function memoryOf({ config, state }: LiveSession): Memory {
  const indexWarnTokens = config.latest().memory.index_warn_tokens;
  return new Memory(config.paths, state.dir, {
    muted: state.setup.muted_memories,
    indexWarnTokens,
  });
}

export async function memoryModelOf(session: LiveSession): Promise<MemoryModel> {
  const { id, name, alias } = (await session.model()).target;
  return { id: name, alias, small: isSmall(id, session.config.latest().guardrails.small_models) };
}

/** Adds to the session's used memories, which are in the order of their first use. */
export function usesOf({ state }: LiveSession, names: readonly string[]): Draft[] {
  const before = state.setup.used_memories ?? [];
  const used_memories = [...new Set([...before, ...names])];
  return used_memories.length > before.length
    ? [{ type: "session.updated", setup: { used_memories } }]
    : [];
}
