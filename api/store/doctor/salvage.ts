import { closeSync, openSync } from "node:fs";
import * as z from "zod";
import { parseJson } from "../../base/json.ts";
import { EVENTS, eventBase, type SessionEvent } from "../../contract/events.ts";
import { isIntact } from "../checksum.ts";
import { readFileLines } from "../file-lines.ts";
import type { LogRecord } from "../log-record.ts";

/** Stands where one or more events were lost. */
export const GAP = "gap";
export type Salvaged = SessionEvent | typeof GAP;

const ANY_EVENT = z.object({ ...eventBase, type: z.string() });
const SCHEMAS = new Map(
  Object.entries(EVENTS).map(([type, fields]) => [type, ANY_EVENT.extend(fields)]),
);

/** Every event that can still be read from a log, in the file's order and once each. */
export function* salvageEvents(path: string): Generator<Salvaged> {
  const seen = new Set<string>();
  let lastSeq = 0;
  let isBatchOpen = false;

  for (const record of readRecords(path)) {
    if (!isLogRecord(record)) {
      yield GAP;
      continue;
    }

    const { more, ...event } = record;
    const identity = `${event.seq} ${event.type} ${event.at}`;
    if (seen.has(identity)) continue;
    seen.add(identity);

    if (event.seq !== lastSeq + 1) yield GAP;
    lastSeq = event.seq;
    isBatchOpen = more === true;
    yield event;
  }

  if (isBatchOpen) yield GAP;
}

/**
 * Names an event's field that is missing or of the wrong type. What a newer version may have added,
 * such as a type of event, is no fault.
 */
export function findInvalidField(event: unknown): string | undefined {
  const type = event instanceof Object && "type" in event ? String(event.type) : "";
  const schema = SCHEMAS.get(type) ?? ANY_EVENT;

  const issue = schema.safeParse(event).error?.issues.find(({ code }) => code === "invalid_type");
  if (!issue) return undefined;
  return issue.path.join(".") || "type";
}

export function isLogRecord(value: unknown): value is LogRecord {
  return findInvalidField(value) === undefined;
}

/** Each JSON value in the file, and undefined for each stretch that is none. */
function* readRecords(path: string): Generator<unknown> {
  const fd = openSync(path, "r");
  try {
    for (const { text } of readFileLines(fd, 0, Number.MAX_SAFE_INTEGER)) {
      if (text.trim() !== "") yield* parseLine(text);
    }
  } finally {
    closeSync(fd);
  }
}

function parseLine(line: string): unknown[] {
  const whole = parseWithoutZeros(line);
  if (whole !== undefined) return [whole];

  // A lost line feed, or a block of zeros, leaves a whole record on the same line as its neighbour.
  return line.split(/(?=\{"seq":\d+,"type":")/).map(parseWithoutZeros);
}

/** Undefined for what is no JSON, or does not match its checksum. */
function parseWithoutZeros(text: string): unknown {
  const line = text.replaceAll("\0", "");
  return isIntact(line) ? parseJson(line.trim()) : undefined;
}
