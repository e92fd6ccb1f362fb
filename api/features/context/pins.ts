// A pin is a tool result's message id, or the absolute path of a file whose reads must stay.
import { isAbsolute } from "node:path";
import type { Draft } from "../../contract/events.ts";
import { messageOf } from "../../contract/refusal.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { CARRIED, coveredReads, type Output, type Outputs } from "./outputs.ts";

export function isPinned({ state }: LiveSession, { id, read }: Output): boolean {
  return state.setup.pins?.some((pin) => pin === id || pin === read?.path) ?? false;
}

/** What a compaction must keep: each pinned output, and of a pinned file the reads that no later one covers. */
export function pinnedOutputs(session: LiveSession, outputs: Outputs): Output[] {
  const { pins = [] } = session.state.setup;
  if (pins.length === 0) return [];
  const pinned = outputs.all.filter(
    (output) => output.shown !== "undone" && isPinned(session, output),
  );
  const covered = coveredReads(pinned);
  return pinned.filter((output) => pins.includes(output.id) || !covered.has(output));
}

/** A continued session has no transcript, so its pinned outputs come along as notes, under the same ids. */
export function carryPins(session: LiveSession, outputs: Outputs): Draft[] {
  const { continues, setup } = session.state;
  const wanted = new Set(setup.pins?.filter((pin) => !isAbsolute(pin) && !outputs.byId.has(pin)));
  if (!continues || wanted.size === 0) return [];
  try {
    const history = session.peers.store.view(continues);
    return history.state.messages.flatMap((seq): Draft[] => {
      const event = history.read(seq);
      if (!("message" in event) || !wanted.has(event.message.id)) return [];
      const { id, tool_name } = event.message;
      const text = `${tool_name ? `Output of ${tool_name}\n` : ""}${event.message.text}`;
      return [
        {
          type: "message.added",
          message: { id, role: "user", kind: "note", source: CARRIED, text },
        },
      ];
    });
  } catch (error) {
    const text = `The pinned outputs of session ${continues} could not be brought along: ${messageOf(error)}`;
    return [{ type: "notice", code: "pins_lost", level: "warn", text }];
  }
}
