// What changes in a copied conversation when its session works in another folder.
import type { EventDraft } from "../contract/events.ts";
import { newId } from "./ids.ts";
import type { SessionState } from "./state.ts";

/** It stands in for the logged system prompt, which names the old folder. */
export const PROMPT_LEFT_OUT = {
  type: "notice",
  code: "moved",
  level: "info",
  text: "The system prompt was left out when the session moved to another folder.",
} as const satisfies EventDraft;

/** Returns the event that points a session's pinned files into its new folder, if it has any. */
export function movePins(pins: string[] | undefined, from: string, to: string): EventDraft[] {
  if (!pins) return [];

  const moved = pins.map((pin) => (pin.startsWith(`${from}/`) ? to + pin.slice(from.length) : pin));
  return [{ type: "session.updated", setup: { pins: moved } }];
}

/** The copied conversation names the parent's folder, where the fork must not go on working. */
export function* moveConversation(
  events: Iterable<EventDraft>,
  parent: SessionState,
  dir: string,
): Iterable<EventDraft> {
  for (const event of events) yield event.type === "context.prepared" ? PROMPT_LEFT_OUT : event;

  yield* movePins(parent.setup.pins, parent.dir, dir);
  yield { type: "context.rewritten", reason: "folder" };

  const text = `You now work in ${dir}, which is a copy of ${parent.dir}. Leave that one alone.`;
  yield {
    type: "message.added",
    message: { id: newId("m"), role: "user", kind: "turn_note", text },
  };
}
