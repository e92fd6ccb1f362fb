// From the lines of a log to its events.
import { isObject, parseJson } from "../base/json.ts";
import type { SessionEvent } from "../contract/events.ts";
import { LOG_FORMAT } from "../contract/formats.ts";

/** A line of the log. `more` marks each line of a batch but its last. */
export type LogRecord = SessionEvent & { more?: true };

/** Each event type that has been read, as the one string that V8 has for it. */
const internedTypes = new Map<string, string>();

/** Checks only what every record has. Its other fields show their faults when it is folded. */
export function parseRecord(text: string): LogRecord | undefined {
  return toRecord(parseJson(text.trim()));
}

/** As `parseRecord` for each line. Parsing them as one array takes a third less time. */
export function parseRecords(lines: readonly string[]): Array<LogRecord | undefined> {
  const values = parseJson(`[${lines.join()}]`);

  const isOneEach = Array.isArray(values) && values.length === lines.length;
  return isOneEach ? values.map(toRecord) : lines.map(parseRecord);
}

export function toEvent(record: LogRecord): SessionEvent {
  // It is the last key, which is cheap to delete. A copy would cost as much as the parsing did.
  if (record.more) delete record.more;
  return record;
}

function toRecord(value: unknown): LogRecord | undefined {
  if (!isRecord(value)) return undefined;

  const fields: { type: string } = value;
  fields.type = internType(value.type);
  return value;
}

function isRecord(value: unknown): value is LogRecord {
  if (!isObject(value) || typeof value.type !== "string") return false;

  // Of a first line, a later format need keep only the type and the format.
  return typeof value.at === "string" || Number(value.format) > LOG_FORMAT;
}

/** Folding compares each event's type dozens of times. A key compares by its address alone. */
function internType(type: string): string {
  const known = internedTypes.get(type);
  if (known !== undefined) return known;

  const [key = type] = Object.keys({ [type]: true });
  internedTypes.set(key, key);
  return key;
}
