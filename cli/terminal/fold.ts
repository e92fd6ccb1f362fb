// Which lines of an entry's body show, on the screen and in line mode.
import { escapeForTerminal } from "../io/escape.ts";
import type { Entry } from "./entries.ts";

/** Even an unfolded body is cut, because the screen is redrawn from all of its lines. */
const MAX_UNFOLDED_LINES = 2000;
const MAX_LINE_LENGTH = { folded: 400, unfolded: 20_000 };

export interface FoldedBody {
  lines: string[];
  /** How many hidden lines to mention. A body that is hidden whole mentions none. */
  hiddenCount: number;
  /** The hidden lines come before those that show. */
  showsEnd: boolean;
}

/** Escapes control characters, and expands tabs, whose width would depend on where they land. */
export function escapeForLayout(text: string): string {
  return escapeForTerminal(text).replaceAll("\t", "    ");
}

/** Returns the escaped lines that show. A body with no `fold` shows whole. */
export function foldBody({ body, fold }: Entry, unfolded: boolean): FoldedBody {
  const all = body ? body.split(/\r?\n/) : [];
  if (fold === undefined) {
    return { lines: all.map(escapeForLayout), hiddenCount: 0, showsEnd: false };
  }

  const showsEnd = fold < 0;
  const room = unfolded ? MAX_UNFOLDED_LINES : Math.abs(fold);
  if (room === 0) return { lines: [], hiddenCount: 0, showsEnd };

  const kept = takeLines(all, room, showsEnd);
  const maxLength = unfolded ? MAX_LINE_LENGTH.unfolded : MAX_LINE_LENGTH.folded;
  const lines = kept.map((line) => escapeForLayout(shorten(line, maxLength)));

  return { lines, hiddenCount: all.length - kept.length, showsEnd };
}

function takeLines(lines: string[], count: number, fromEnd: boolean): string[] {
  // Saying that one line is hidden would take that line.
  if (lines.length <= count + 1) return lines;
  return fromEnd ? lines.slice(-count) : lines.slice(0, count);
}

function shorten(line: string, maxLength: number): string {
  return line.length > maxLength ? `${line.slice(0, maxLength)}…` : line;
}
