import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../support/chi.ts";
import type { MockRequest } from "../support/mock-model.ts";

/** A message, note or answer. Its text is unique in the run. */
export interface Sent {
  text: string;
  /** An answer that allows can carry no text, and is known by its question. */
  allows?: string;
  /** Unknown for a new session that was never acknowledged. */
  session?: string;
  acknowledged: boolean;
  turn_id?: string;
}

/** A schedule that is due every so many seconds, and its records. */
export interface Scheduled {
  id: string;
  seconds: number;
  firstDue: string;
  /** Until when it had to record. Unknown if its failures disabled it. */
  stoppedAt?: string;
  runs: MockRequest[];
}

/** All that a storm leaves for the checker. It is plain data, so that a test can plant a fault in it. */
export interface Evidence {
  sent: Sent[];
  /** Each ending that a client was told of. */
  endings: Array<{ session: string; turn_id: string; status: string }>;
  /** By session: what its SSE client received, over all its connections. */
  streams: Record<string, MockRequest[]>;
  logs: Record<string, MockRequest[]>;
  /** By a conversation's first message: the requests that the model got. */
  requests: Record<string, MockRequest[]>;
  schedules: Scheduled[];
  /** A command's mark, once for each time that it ran. */
  ran: string[];
  /** Marks of commands that were alive when their session had moved on to another worker, or at the end. */
  survivors: string[];
  /** Logs that two workers were seen to have open for writing at once. */
  sharedLogs: string[];
  /** Sessions that still had work when the storm had long been over. */
  unfinished: string[];
  /** Answers that no client should ever get. */
  surprises: string[];
}

export const noEvidence = (): Evidence => ({
  sent: [],
  endings: [],
  streams: {},
  logs: {},
  requests: {},
  schedules: [],
  ran: [],
  survivors: [],
  sharedLogs: [],
  unfinished: [],
  surprises: [],
});

/** Reads the logs without chi's own reader, which is among the things on trial. */
export function readLogs(home: Home): Evidence["logs"] {
  const read = (id: string) => {
    const lines = readFileSync(home.logPath(id), "utf8").split("\n").slice(0, -1);
    const records = lines.map((line) => JSON.parse(line));
    const whole = records.findLastIndex((record) => !record.more) + 1;
    return records.slice(0, whole).map(({ more: _more, ...event }) => event);
  };
  const folder = join(home.stateDir, "sessions");
  return Object.fromEntries(
    (existsSync(folder) ? readdirSync(folder) : []).map((id) => [id, read(id)]),
  );
}

/** Each command appends its mark to this file when it begins. Sandboxes may write to its folder. */
export const getMarksPath = (home: Home): string => join(home.root, "effects/marks");

export function readMarks(home: Home): string[] {
  return home.read(getMarksPath(home)).split("\n").filter(Boolean);
}
