import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DiffLine } from "../../content/diff-lines.ts";
import { escapeHiddenCharacters } from "../../content/format.ts";
import { Icon } from "../../content/icon.tsx";
import { useFirstItems } from "../../content/show-more.tsx";
import { type Comments, describeLine, type LineComment } from "../../state/comments.ts";

const LINES_AT_A_TIME = 400;
/** A minified file can be one line of a megabyte. */
const MAX_LINE_CHARACTERS = 2000;

interface CommentBoxProps {
  comment: LineComment;
  comments: Comments;
  /** The person has just asked for it. */
  takesFocus?: boolean;
  onRemoved?(): void;
}

export function CommentBox({ comment, comments, takesFocus, onRemoved }: CommentBoxProps): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) field.current?.focus();
  }, []);
  const place = describeLine(comment.line);

  const remove = (): void => {
    comments.remove(comment);
    onRemoved?.();
  };

  return (
    <div class="comment">
      <textarea
        ref={field}
        rows={2}
        aria-label={`Your comment on ${place}`}
        placeholder="What should change here?"
        value={comment.text}
        onInput={(event) => comments.put({ ...comment, text: event.currentTarget.value })}
      />
      <button
        type="button"
        class="round"
        aria-label={`Remove the comment on ${place}`}
        onClick={remove}
      >
        <Icon name="close" />
      </button>
    </div>
  );
}

function formatLine({ text }: DiffLine): string {
  const rest = text.length - MAX_LINE_CHARACTERS;
  const shown =
    rest > 0 ? `${text.slice(0, MAX_LINE_CHARACTERS)}… (${rest} more characters)` : text;
  return escapeHiddenCharacters(shown.replace(/\r$/, ""));
}

interface FileLinesProps {
  path: string;
  lines: DiffLine[];
  comments?: Comments;
}

/** One file's lines. They are one stop for Tab, and the arrow keys move between them. */
export function FileLines({ path, lines, comments }: FileLinesProps): VNode {
  const [shown, more] = useFirstItems(lines, LINES_AT_A_TIME, "line");
  const [chosen, choose] = useState<DiffLine>();
  const frame = useRef<HTMLDivElement>(null);
  const tabStop = chosen && shown.includes(chosen) ? chosen : shown[0];

  const focusLine = (place: number): void =>
    frame.current?.querySelector<HTMLElement>(`[data-place="${place}"]`)?.focus();

  const moveFocus = (event: KeyboardEvent, from: number): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;

    event.preventDefault();
    focusLine(shown[from + step]?.kind === "hunk" ? from + 2 * step : from + step);
  };

  const openComment = (event: MouseEvent, line: DiffLine): void => {
    const endsSelection = event.detail > 0 && getSelection()?.isCollapsed === false;
    if (endsSelection) return;

    choose(line);
    if (!comments?.find(path, line)) comments?.put({ path, line, text: "" });
  };

  const drawLine = (line: DiffLine, place: number): VNode => {
    const look = { class: `line ${line.kind}`, "data-line": line.number };
    if (!comments || line.kind === "hunk") return <div {...look}>{formatLine(line)}</div>;

    const comment = comments.find(path, line);
    return (
      <>
        <button
          {...look}
          type="button"
          title={`Comment on ${describeLine(line)}`}
          data-place={place}
          tabIndex={line === tabStop ? 0 : -1}
          onKeyDown={(event) => moveFocus(event, place)}
          onClick={(event) => openComment(event, line)}
        >
          {formatLine(line)}
        </button>
        {comment && (
          <CommentBox
            comment={comment}
            comments={comments}
            takesFocus={line === chosen}
            onRemoved={() => focusLine(place)}
          />
        )}
      </>
    );
  };

  return (
    <div class="lines" ref={frame}>
      {shown.map((line, place) => (
        <Fragment key={place}>{drawLine(line, place)}</Fragment>
      ))}
      {more}
    </div>
  );
}
