import { forTerminal } from "../escape.ts";
import type { Entry } from "./entries.ts";

/** Past these, even an unfolded body is cut: the screen is redrawn from all of its lines. */
const MOST_LINES = 2000;
const MOST_CHARACTERS = { folded: 400, unfolded: 20_000 };

/** Wrapping takes time by the square of a line's length, so a very long one is broken first. */
export function inPieces(text: string): string {
  return text.replace(/^.{2000,}/gm, (line) =>
    line.replace(/(.{1000,1500}) |(.{1500})/gu, "$1$2\n"),
  );
}

/** Text that is safe to lay out: no control character, and no tab, whose width depends on where it lands. */
export function shown(text: string): string {
  return forTerminal(text).replaceAll("\t", "    ");
}

export interface Folded {
  lines: string[];
  hidden: number;
  /** The hidden lines come before those that show. */
  fromEnd: boolean;
}

/** The escaped lines of an entry's body that show. A body with no `fold` shows whole. */
export function foldBody({ body, fold }: Entry, unfolded: boolean): Folded {
  const all = body ? body.split(/\r?\n/) : [];
  if (fold === undefined) return { lines: all.map(shown), hidden: 0, fromEnd: false };
  const room = unfolded ? MOST_LINES : Math.abs(fold);
  // Saying that one line is hidden would take that line.
  const kept =
    room > 0 && all.length <= room + 1 ? all : fold < 0 ? all.slice(-room) : all.slice(0, room);
  const most = MOST_CHARACTERS[unfolded ? "unfolded" : "folded"];
  const lines = kept.map((line) => shown(line.length > most ? `${line.slice(0, most)}…` : line));
  return { lines, hidden: room === 0 ? 0 : all.length - kept.length, fromEnd: fold < 0 };
}
