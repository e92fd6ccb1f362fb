import type { Draft } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { memoryModelOf, memoryOf, usesOf } from "./session-memory.ts";

const OPEN = "<memories>\n";
const CLOSE = "\n</memories>";

export interface MemorySection {
  /** Empty when there is nothing to say. */
  text: string;
  /** What to log with it. */
  drafts: Draft[];
}

export async function memorySection(session: LiveSession): Promise<MemorySection> {
  const memory = memoryOf(session);
  const preload = [...session.config.latest().memories, ...(session.state.setup.memories ?? [])];
  if (preload.length === 0 && !memory.exists()) return { text: "", drafts: [] };
  const { text, preloaded, warnings } = memory.prompt(await memoryModelOf(session), preload);
  const turn_id = session.state.turn?.id;
  const notices = warnings.map(
    (text): Draft => ({ type: "notice", turn_id, code: "memory", text, level: "warn" }),
  );
  return {
    text: text && OPEN + text.replaceAll(CLOSE, "\n<\\/memories>") + CLOSE,
    drafts: [...usesOf(session, preloaded), ...notices],
  };
}

/** A system prompt with `section` in place of the memory section that it has, if it has one. */
export function withSection(system: string, section: string): string {
  const start = system.indexOf(`\n\n${OPEN}`);
  const end = start < 0 ? -1 : system.indexOf(CLOSE, start);
  const [before, after] =
    end < 0 ? [system, ""] : [system.slice(0, start), system.slice(end + CLOSE.length)];
  return before + (section && `\n\n${section}`) + after;
}
