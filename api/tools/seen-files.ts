// What the model knows of each file, folded from the log. With it, the file tools can tell when a
// change would be made from an outdated view.
import { basename } from "node:path";
import { clearMap } from "../base/clear-map.ts";
import type { SessionEvent } from "../contract/events.ts";
import type { FileSighting, ToolCall } from "../contract/messages.ts";
import type { LineRange } from "./lines.ts";

const MAX_REMEMBERED_COMMANDS = 500;
const MAX_REMEMBERED_NAMES = 20_000;
/** A file's times come from a coarse clock, which runs behind the log's by up to this. */
const FILE_CLOCK_LAG_MS = 10;
const WORD_IN_COMMAND = /[^\s'"`;|&<>()=]+/g;
const QUOTED_IN_COMMAND = /(?<=["'])[^"'\n]+(?=["'])/g;
const PATH_IN_SEARCH_RESULT = /^[^:\n]+(?=:\d+:)/gm;

export interface KnownFile {
  /** The SHA-256 of the file when the model last read or changed it. */
  version: string;
  /** Set when the model knew an older version, and has not read all of this one. */
  outdated?: {
    /** The older version. */
    since: string;
    /** The lines of this one that it has read, in order and apart. */
    linesRead: LineRange[];
  };
}

/** Returns what the model knows of a file after one more sighting. */
function applySighting(known: KnownFile | undefined, sighting: FileSighting): KnownFile {
  const { version, by, previous_version = version } = sighting;
  const isSameVersion = known?.version === previous_version;
  if (!known || by === "write" || (isSameVersion && !known.outdated)) return { version };

  const earlier = isSameVersion ? (known.outdated?.linesRead ?? []) : [];
  const linesRead = by === "read" ? addLines(earlier, sighting) : dropMoved(earlier, sighting);
  if (covers(linesRead, { first: 1, last: Number.POSITIVE_INFINITY })) return { version };

  return { version, outdated: { since: known.outdated?.since ?? known.version, linesRead } };
}

/** Whether one of `ranges` holds all of `range`. */
export function covers(ranges: readonly LineRange[], range: LineRange): boolean {
  return ranges.some(({ first, last }) => first <= range.first && last >= range.last);
}

function addLines(ranges: LineRange[], sighting: FileSighting): LineRange[] {
  const { first_line = 1, last_line = Number.POSITIVE_INFINITY } = sighting;
  const sorted = [...ranges, { first: first_line, last: last_line }];
  sorted.sort((a, b) => a.first - b.first);

  const merged: LineRange[] = [];
  for (const range of sorted) {
    const above = merged.at(-1);
    if (above && range.first <= above.last + 1) above.last = Math.max(above.last, range.last);
    else merged.push({ ...range });
  }
  return merged;
}

function dropMoved(ranges: LineRange[], { moved_from }: FileSighting): LineRange[] {
  if (moved_from === undefined) return ranges;

  return ranges
    .filter(({ first }) => first < moved_from)
    .map(({ first, last }) => ({ first, last: Math.min(last, moved_from - 1) }));
}

export class SeenFiles {
  private sightings: Array<{ seq: number; sighting: FileSighting }> = [];
  /** With every result so far. */
  private readonly latest = new Map<string, KnownFile>();
  /** For the files read in this step, what the model knew when it made the step's calls. */
  private readonly beforeStep = new Map<string, KnownFile | undefined>();
  /** For the files edited in this step, the first line whose number has changed. */
  private readonly movedFrom = new Map<string, number>();
  /** By a file's base name, when a command or a search last may have shown it. */
  private readonly glimpses = new Map<string, { seq: number; time: number }>();
  private readonly commandTimes: Array<{ start: number; end: number }> = [];
  private readonly running = new Map<string | undefined, { call: ToolCall; start: number }>();

  /** Returns what the model knew of a file when it made the calls of this step. */
  getKnown(path: string): KnownFile | undefined {
    return this.beforeStep.has(path) ? this.beforeStep.get(path) : this.latest.get(path);
  }

  /** Returns what the model will know of a file once this sighting is logged. */
  predict(sighting: FileSighting): KnownFile {
    return applySighting(this.latest.get(sighting.path), sighting);
  }

  /** Returns the first line that an edit of this step has given another number. */
  getMovedLine(path: string): number | undefined {
    return this.movedFrom.get(path);
  }

  /** Whether one of the model's commands was running at a file's change time. */
  wasCommandRunning(time: number): boolean {
    return this.commandTimes.some(({ start, end }) => start <= time && time <= end);
  }

  /** Whether a file changed after something other than `read`, such as `cat`, may have shown it. */
  hasChangedSinceGlimpse(path: string, changeTime: number): boolean {
    const glimpse = this.glimpses.get(basename(path));
    if (!glimpse || changeTime <= glimpse.time) return false;

    return !this.wasCommandRunning(changeTime);
  }

  fold(event: SessionEvent): void {
    if (event.type === "message.added" && event.message.role === "assistant") {
      clearMap(this.beforeStep);
      clearMap(this.movedFrom);
      clearMap(this.running);
    } else if (event.type === "tool.started") {
      this.running.set(event.call.id, { call: event.call, start: Date.parse(event.at) });
    } else if (event.type === "tool.finished") {
      if (event.seen) this.addSighting(event.seq, event.seen);
      else this.addOtherResult(event);
    }
  }

  /** Forgets what the model saw from this event on, because that was rolled back. */
  forgetFrom(firstSeq: number): void {
    this.sightings = this.sightings.filter(({ seq }) => seq < firstSeq);
    this.beforeStep.clear();
    this.latest.clear();
    for (const { sighting } of this.sightings) {
      this.latest.set(sighting.path, this.predict(sighting));
    }

    for (const [name, { seq }] of this.glimpses) {
      if (seq >= firstSeq) this.glimpses.delete(name);
    }
  }

  private addSighting(seq: number, sighting: FileSighting): void {
    const { path, by, moved_from } = sighting;

    if (by === "read") this.beforeStep.set(path, this.getKnown(path));
    else if (this.beforeStep.has(path)) {
      this.beforeStep.set(path, applySighting(this.beforeStep.get(path), sighting));
    }
    if (moved_from !== undefined) {
      this.movedFrom.set(path, Math.min(moved_from, this.movedFrom.get(path) ?? moved_from));
    }

    this.latest.set(path, this.predict(sighting));
    this.sightings.push({ seq, sighting });
  }

  private addOtherResult({ seq, at, message }: SessionEvent<"tool.finished">): void {
    const started = this.running.get(message.tool_call_id);
    if (!started) return;

    // The log's times are rounded down to the millisecond.
    const time = Date.parse(at) + 1;
    if (started.call.name === "execute") {
      this.commandTimes.push({ start: started.start - FILE_CLOCK_LAG_MS, end: time });
      if (this.commandTimes.length > MAX_REMEMBERED_COMMANDS) this.commandTimes.shift();
    }

    if (message.tool_status !== "ok") return;
    for (const path of listGlimpsedPaths(started.call, message.text)) {
      const name = basename(path);
      if (this.glimpses.size < MAX_REMEMBERED_NAMES || this.glimpses.has(name)) {
        this.glimpses.set(name, { seq, time });
      }
    }
  }
}

/** A guess, which errs towards too many. Release 0.1.0 logged reads with no sighting. */
function listGlimpsedPaths({ name, arguments: args }: ToolCall, result: string): string[] {
  if (name === "grep") return result.match(PATH_IN_SEARCH_RESULT) ?? [];
  if (name === "read") return Object.values(args).filter((value) => typeof value === "string");
  if (name !== "execute" || typeof args.command !== "string") return [];

  const command = args.command.slice(0, 2000);
  return [...(command.match(WORD_IN_COMMAND) ?? []), ...(command.match(QUOTED_IN_COMMAND) ?? [])];
}
