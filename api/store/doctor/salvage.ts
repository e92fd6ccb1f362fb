import { closeSync, openSync } from "node:fs";
import type { SessionEvent } from "../../contract/events.ts";
import { parseJson } from "../../contract/json.ts";
import { linesOf } from "../log-reader.ts";
import { isEvent } from "./event-shape.ts";

/** Stands where one or more events were lost. */
export const GAP = "gap";
export type Salvaged = SessionEvent | typeof GAP;

const parsed = (text: string): unknown => parseJson(text.replaceAll("\0", "").trim());

/** A lost line feed, or a block of zeros, leaves a whole record on the same line as its neighbour. */
function recordsIn(line: string): unknown[] {
  const whole = parsed(line);
  return whole === undefined ? line.split(/(?=\{"seq":\d+,"type":")/).map(parsed) : [whole];
}

/** Every event that can still be read from a log, in the file's order and once each. */
export function* salvage(path: string): Generator<Salvaged> {
  const seen = new Set<string>();
  let [last, batchOpen] = [0, false];
  const fd = openSync(path, "r");
  try {
    for (const { text } of linesOf(fd, 0, Number.MAX_SAFE_INTEGER)) {
      for (const record of text.trim() === "" ? [] : recordsIn(text)) {
        if (!isEvent(record)) {
          yield GAP;
          continue;
        }
        const { more, ...event } = record;
        const identity = `${event.seq} ${event.type} ${event.at}`;
        if (seen.has(identity)) continue;
        seen.add(identity);
        if (event.seq !== last + 1) yield GAP;
        [last, batchOpen] = [event.seq, more === true];
        yield event;
      }
    }
    if (batchOpen) yield GAP;
  } finally {
    closeSync(fd);
  }
}
