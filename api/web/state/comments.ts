// A reviewer's comments on lines of a diff, and the message that they become.
import type { DiffLine } from "../content/diff-lines.ts";
import { useStored } from "./use-stored.ts";

/** A comment quotes this much of its line. */
const MAX_QUOTED_CHARACTERS = 300;

export interface LineComment {
  path: string;
  /** The line as it was when the comment was written. */
  line: DiffLine;
  text: string;
}

export interface Comments {
  /** Also those that are open and still blank. */
  all: LineComment[];
  written: LineComment[];
  find(path: string, line: DiffLine): LineComment | undefined;
  /** Adds the comment, or replaces the one on its line. */
  put(comment: LineComment): void;
  remove(comment: LineComment): void;
  clear(): void;
}

/** A line that has since changed or moved is another line, so no comment shifts to other code. */
function isOnLine(comment: LineComment, path: string, line: DiffLine): boolean {
  const { kind, number, text } = comment.line;
  const isSamePlace = comment.path === path && kind === line.kind && number === line.number;
  return isSamePlace && text === line.text.slice(0, MAX_QUOTED_CHARACTERS);
}

/** A session's comments that have not been sent. They are stored as they are typed. */
export function useComments(sessionId: string): Comments {
  const [all, update] = useStored<LineComment[]>(`comments ${sessionId}`, []);
  const without = (comments: LineComment[], { path, line }: LineComment): LineComment[] =>
    comments.filter((other) => !isOnLine(other, path, line));

  const put = ({ path, line, text }: LineComment): void => {
    const quoted = { ...line, text: line.text.slice(0, MAX_QUOTED_CHARACTERS) };
    const comment = { path, line: quoted, text };
    update((now) => [...without(now, comment), comment].sort(compareByPlace));
  };

  return {
    all,
    written: all.filter(({ text }) => text.trim() !== ""),
    find: (path, line) => all.find((comment) => isOnLine(comment, path, line)),
    put,
    remove: (comment) => update((now) => without(now, comment)),
    clear: () => update(() => []),
  };
}

function compareByPlace(a: LineComment, b: LineComment): number {
  return (
    a.path.localeCompare(b.path) ||
    (a.line.number ?? 0) - (b.line.number ?? 0) ||
    b.line.text.localeCompare(a.line.text)
  );
}

export function describeLine({ kind, number }: DiffLine): string {
  return kind === "removed" ? `removed line ${number}` : `line ${number}`;
}

/** Each comment names its place and quotes its line, which holds even if the line has moved. */
export function formatReviewMessage(comments: LineComment[], note: string): string {
  const paragraphs = comments.map(({ path, line, text }) => {
    return `${path}, ${describeLine(line)}:\n> ${line.text.slice(1).trimEnd()}\n${text.trim()}`;
  });
  return ["Review comments on your changes:", ...paragraphs, note.trim()].join("\n\n").trimEnd();
}
