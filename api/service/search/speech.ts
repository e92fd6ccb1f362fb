// What people and the model said in a session, as read from its log.
import { closeSync, fstatSync, openSync } from "node:fs";
import type { EventType, SessionEvent } from "../../contract/events.ts";
import type { SearchMatch } from "../../contract/search.ts";
import { readFileLines } from "../../store/file-lines.ts";
import { parseRecord } from "../../store/log-record.ts";
import { findSyncedSize } from "../../store/owner.ts";
import { logPath } from "../../store/session-view.ts";

const SPOKEN_TYPES: EventType[] = [
  "message.added",
  "message.queued",
  "turn.queued",
  "command.started",
  "question.asked",
  "question.answered",
];
const SPOKEN_LINE = new RegExp(SPOKEN_TYPES.join("|"));
/** An event's type is within this much of the start of its line. */
const LINE_START_LENGTH = 80;

/** The messages of the other kinds are written by chi or by a command. */
const SPOKEN_KINDS = [undefined, "steer", "note"];

export type Speech = Omit<SearchMatch, "line"> & { text: string };

/** Yields what was said, in order. A damaged log gives the lines that can be read. */
export function* readSpeech(sessionDir: string): Generator<Speech> {
  let isProgramAsked = false;

  for (const event of readSpokenEvents(sessionDir)) {
    // The answer to a client tool's call is that tool's output.
    if (event.type === "question.asked") isProgramAsked = event.question?.kind === "tool_call";
    if (event.type === "question.answered" && isProgramAsked) continue;

    const { role, text, ...ids } = getSpeech(event) ?? {};
    if (role && typeof text === "string") {
      yield { role, seq: event.seq, turn_id: event.turn_id, ...ids, text };
    }
  }
}

/** Most of a log is tools' output, which is passed over without being parsed. */
function* readSpokenEvents(sessionDir: string): Generator<SessionEvent> {
  const fd = openSync(logPath(sessionDir), "r");
  try {
    const { size } = fstatSync(fd);
    for (const { text } of readFileLines(fd, 0, findSyncedSize(sessionDir, size) ?? size)) {
      const mayBeSpoken = SPOKEN_LINE.test(text.slice(0, LINE_START_LENGTH));
      const event = mayBeSpoken ? parseRecord(text) : undefined;
      if (event) yield event;
    }
  } finally {
    closeSync(fd);
  }
}

/** The log has not been folded, so an event may lack what its type promises. */
function getSpeech(event: SessionEvent): Partial<Speech> | undefined {
  if (event.type === "question.asked") {
    const { id, kind, text } = event.question ?? {};
    return kind === "question" ? { role: "assistant", question_id: id, text } : undefined;
  }
  if (event.type === "question.answered") {
    return { role: "user", question_id: event.question_id, text: event.answer?.text };
  }

  const message = "message" in event ? event.message : undefined;
  if (!message || !SPOKEN_KINDS.includes(message.kind)) return undefined;
  return { role: message.role, message_id: message.id, text: message.text };
}
