import type { LiveSession } from "../../engine/feature.ts";
import { blobPath, putBlob } from "../../store/blobs.ts";
import type { Context } from "./context.ts";
import { schemaNote } from "./output-schema.ts";
import { pinnedOutputs } from "./pins.ts";
import { endsOf, fairCap } from "./split.ts";

/** The most of the room that each may take. */
const SHARES = { request: 0.25, pins: 0.3 };

/** Text that must outlast a compaction word for word. */
export interface Standing {
  /** Of the message that holds it, where that is still whole. */
  id?: string;
  text: string;
  cut: boolean;
}

type Item = { id?: string; title: string; text: string };

/** A text within about `bytes`: itself, or its ends around the path of a file with the whole. */
export function cutToFit(
  { sessionDir }: LiveSession,
  text: string,
  bytes: number,
  blobId?: string,
): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const path = blobPath(sessionDir, blobId ?? putBlob(sessionDir, text));
  return endsOf(text, bytes, `Cut to fit your context. Read parts of ${path}`);
}

function within(session: LiveSession, items: Item[], bytes: number): Standing[] {
  const sizes = items.map(({ text }) => Buffer.byteLength(text));
  const cap = fairCap(sizes, bytes - items.reduce((sum, { title }) => sum + title.length, 0));
  return items.map(({ id, title, text }) => {
    // In the smallest rooms the file's path would crowd out the text itself.
    const kept = cap < 400 ? endsOf(text, Math.max(cap, 0)) : cutToFit(session, text, cap);
    return { id, text: `[${title}]\n${kept}`, cut: kept !== text };
  });
}

function runningRequest(session: LiveSession): Item[] {
  const { turn, turnsById } = session.state;
  const input =
    turn && !turn.isCommand ? session.read(turnsById.get(turn.id)?.inputSeq ?? 0) : undefined;
  if (!turn || !input || !("message" in input)) return [];
  const note = turn.outputSchema && schemaNote(turn.id, turn.outputSchema);
  return [
    {
      id: input.message.id,
      title: "The request that you are working on",
      text: input.message.text,
    },
    ...(note ? [{ id: note.id, title: "The form of your answer", text: note.text }] : []),
  ];
}

/** The running turn's prompt and output schema, and the pins, each within its share of a room of `bytes`. */
export function standingTexts({ session, outputs }: Context, bytes: number): Standing[] {
  const pins = pinnedOutputs(session, outputs).map((output) => ({
    id: output.shown === "whole" ? output.id : undefined,
    title: `Pinned: ${output.tag}, ${output.label}`,
    text: outputs.original(output),
  }));
  return [
    ...within(session, runningRequest(session), bytes * SHARES.request),
    ...within(session, pins, bytes * SHARES.pins),
  ];
}
