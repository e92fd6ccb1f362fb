import type { EventDraft } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { createUseEvents, getMemoryModel, getSessionMemory } from "./session-memory.ts";

const OPEN = "<memories>\n";
const CLOSE = "\n</memories>";

export interface MemorySection {
  /** Empty when there is nothing to say. */
  text: string;
  /** What to log with it. */
  drafts: EventDraft[];
}

/** Reads the session's memories as they are now, for its system prompt. */
export async function buildMemorySection(session: LiveSession): Promise<MemorySection> {
  if (session.state.setup.token_limits) return { text: "", drafts: [] };

  const memory = getSessionMemory(session);
  const preload = [...session.config.latest().memories, ...(session.state.setup.memories ?? [])];
  if (preload.length === 0 && !memory.exists()) return { text: "", drafts: [] };

  const { text, preloaded, warnings } = memory.prompt(await getMemoryModel(session), preload);
  const turn_id = session.state.turn?.id;
  const notices = warnings.map(
    (text): EventDraft => ({ type: "notice", turn_id, code: "memory", text, level: "warn" }),
  );

  return {
    text: text && OPEN + text.replaceAll(CLOSE, "\n<\\/memories>") + CLOSE,
    drafts: [...createUseEvents(session, preloaded), ...notices],
  };
}

/** A system prompt with `section` in place of the memory section that it has, if it has one. */
export function replaceMemorySection(system: string, section: string): string {
  const replacement = section && `\n\n${section}`;
  const start = system.indexOf(`\n\n${OPEN}`);
  const end = system.indexOf(CLOSE, start);
  if (start < 0 || end < 0) return system + replacement;

  return system.slice(0, start) + replacement + system.slice(end + CLOSE.length);
}
