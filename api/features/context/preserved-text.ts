import type { LiveSession } from "../../engine/feature.ts";
import type { ContextState } from "./context-state.ts";
import { createSchemaNote } from "./output-schema.ts";
import { findPinnedOutputs } from "./pins.ts";
import { findFairCap, truncateMiddle, truncateToFile } from "./truncate.ts";

/** The most of the capacity that the running turn's request, and the pins, may take. */
const REQUEST_SHARE = 0.25;
const PINS_SHARE = 0.3;
/** In fewer bytes than this, a file's path would crowd out the text itself. */
const MIN_BYTES_WITH_PATH = 400;

/** Text that must outlast a compaction word for word. */
export interface PreservedText {
  /** The message that holds it, if that is still whole. */
  messageId?: string;
  text: string;
  truncated: boolean;
}

interface Section {
  messageId?: string;
  title: string;
  text: string;
}

/**
 * Returns the running turn's prompt and output schema, and the pins, each cut to its share of
 * `capacityBytes`.
 */
export function collectPreservedTexts(
  { session, outputs }: ContextState,
  capacityBytes: number,
): PreservedText[] {
  const pins = findPinnedOutputs(session, outputs).map((output) => ({
    messageId: output.shown === "whole" ? output.id : undefined,
    title: `Pinned: ${output.tag}, ${output.label}`,
    text: outputs.readOriginal(output),
  }));

  return [
    ...fitSections(session, getRunningRequest(session), capacityBytes * REQUEST_SHARE),
    ...fitSections(session, pins, capacityBytes * PINS_SHARE),
  ];
}

function getRunningRequest(session: LiveSession): Section[] {
  const { turn, turnsById } = session.state;
  if (!turn || turn.isCommand) return [];

  const input = session.read(turnsById.get(turn.id)?.inputSeq ?? 0);
  if (!("message" in input)) return [];

  const { id, text } = input.message;
  const request = { messageId: id, title: "The request that you are working on", text };
  if (!turn.outputSchema) return [request];

  const note = createSchemaNote(turn.id, turn.outputSchema);
  return [request, { messageId: note.id, title: "The form of your answer", text: note.text }];
}

function fitSections(session: LiveSession, sections: Section[], bytes: number): PreservedText[] {
  const sizes = sections.map(({ text }) => Buffer.byteLength(text));
  const titleBytes = sections.reduce((sum, { title }) => sum + title.length, 0);
  const cap = findFairCap(sizes, bytes - titleBytes);

  return sections.map(({ messageId, title, text }) => {
    const kept =
      cap < MIN_BYTES_WITH_PATH
        ? truncateMiddle(text, Math.max(cap, 0))
        : truncateToFile(session, text, cap);
    return { messageId, text: `[${title}]\n${kept}`, truncated: kept !== text };
  });
}
