// A pin keeps something in the model's context. It is the message id of a tool result, or the
// absolute path of a file whose reads must stay.
import { isAbsolute } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import {
  CARRIED_PIN_SOURCE,
  findSupersededReads,
  type ToolOutput,
  type ToolOutputIndex,
} from "./tool-outputs.ts";

/** Whether the user has pinned this output, or the file that it shows. */
export function isPinned({ state }: LiveSession, { id, read }: ToolOutput): boolean {
  const { pins = [] } = state.setup;
  return pins.some((pin) => pin === id || pin === read?.path);
}

/**
 * Returns what a compaction must keep: each pinned output, and of a pinned file the reads that no
 * later one supersedes.
 */
export function findPinnedOutputs(session: LiveSession, outputs: ToolOutputIndex): ToolOutput[] {
  const { pins = [] } = session.state.setup;
  if (pins.length === 0) return [];

  const pinned = outputs.all.filter(
    (output) => output.shown !== "undone" && isPinned(session, output),
  );
  const superseded = findSupersededReads(pinned);
  return pinned.filter((output) => pins.includes(output.id) || !superseded.has(output));
}

function createPinNote({ id, tool_name, text }: Message): EventDraft {
  const heading = tool_name ? `Output of ${tool_name}\n` : "";
  return {
    type: "message.added",
    message: { id, role: "user", kind: "note", source: CARRIED_PIN_SOURCE, text: heading + text },
  };
}

/**
 * Returns notes with the pinned outputs of the session that this one continues, under their old
 * ids, since a continued session has no transcript. If they cannot be read, returns a notice.
 */
export function carryPins(session: LiveSession, outputs: ToolOutputIndex): EventDraft[] {
  const { continues, setup } = session.state;
  const missing = new Set(setup.pins?.filter((pin) => !isAbsolute(pin) && !outputs.byId.has(pin)));
  if (!continues || missing.size === 0) return [];

  try {
    const previous = session.peers.store.view(continues);
    return previous.state.messages.flatMap((seq) => {
      const event = previous.read(seq);
      if (!("message" in event) || !missing.has(event.message.id)) return [];
      return createPinNote(event.message);
    });
  } catch (error) {
    const cause = messageOf(error);
    const text = `The pinned outputs of session ${continues} could not be brought along: ${cause}`;
    return [{ type: "notice", code: "pins_lost", level: "warn", text }];
  }
}
