import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Tally } from "../../content/diff.tsx";
import {
  type FileChange,
  type FileContent,
  readFileContent,
  type ServerDiff,
} from "../../content/file-changes.ts";
import { Fold } from "../../content/fold.tsx";
import { formatPath } from "../../content/format.ts";
import { Problem } from "../../content/problem.tsx";
import { useFirstItems } from "../../content/show-more.tsx";
import type { Comments } from "../../state/comments.ts";
import { useLoaded } from "../../state/use-loaded.ts";
import { FileLines } from "./file-lines.tsx";

const FILES_AT_A_TIME = 100;
const FILTER_FROM_FILES = 10;

/** Files start unfolded for as long as they fit in this many lines. */
const UNFOLDED_LINES = 400;
/** What a file's heading and margins count as. */
const LINES_PER_FILE = 10;

interface Source {
  /** Fetches the diff of one path, for a file that is past the whole diff's cut. */
  loadFile(path: string, signal: AbortSignal): Promise<ServerDiff>;
  /** With them, lines take comments. */
  comments?: Comments;
}

function chooseUnfolded(files: FileChange[]): Set<FileChange> {
  const unfolded = new Set<FileChange>();
  let room = UNFOLDED_LINES;

  for (const file of files) {
    const size = (file.content?.lines.length ?? Infinity) + LINES_PER_FILE;
    if (size > room) continue;

    unfolded.add(file);
    room -= size;
  }
  return unfolded;
}

function explainNoLines({ binary, mark }: FileChange, { modeNote }: FileContent): string {
  if (binary) return "A binary file, whose content is not shown.";
  if (mark === "added" || mark === "deleted") return "An empty file.";
  return mark === "renamed" || modeNote ? "Its content is the same." : "No lines to show.";
}

function Content({
  file,
  content,
  comments,
}: {
  file: FileChange;
  content: FileContent;
  comments?: Comments;
}): VNode {
  const { lines, modeNote } = content;
  const notes = [modeNote, lines.length === 0 && explainNoLines(file, content)].filter(Boolean);

  return (
    <>
      {notes.length > 0 && <p class="file-note">{notes.join(" ")}</p>}
      {lines.length > 0 && <FileLines path={file.path} lines={lines} comments={comments} />}
    </>
  );
}

function FetchedContent({ file, loadFile, comments }: Source & { file: FileChange }): VNode {
  const load = async (signal: AbortSignal): Promise<FileContent | string> => {
    const paths = [file.path, file.renamedFrom].filter((path) => path !== undefined);
    const diffs = await Promise.all(paths.map((path) => loadFile(path, signal)));

    const isTooLarge = diffs.some(({ truncated }) => truncated);
    if (isTooLarge) return "This file's change is too large to show. The patch holds all of it.";
    return readFileContent(file, diffs) ?? "Its lines are not available.";
  };
  const { value = "Loading…", error } = useLoaded(load, [file]);

  if (error) return <Problem text={error} />;
  if (typeof value === "string") return <p class="file-note">{value}</p>;
  return <Content file={file} content={value} comments={comments} />;
}

function ChangedFile({
  file,
  open,
  ...source
}: Source & { file: FileChange; open: boolean }): VNode {
  const { path, mark, renamedFrom, tally, content } = file;
  const { comments } = source;
  const [hadComments] = useState(() => comments?.all.some((comment) => comment.path === path));
  const hasLines = tally !== undefined && tally.added + tally.removed > 0;

  const summary = (
    <>
      <span class={`mark ${mark}`}>{mark}</span>{" "}
      <span class="file-name">
        {renamedFrom !== undefined && `${formatPath(renamedFrom)} → `}
        {formatPath(path)}
      </span>{" "}
      {hasLines && <Tally {...tally} />}
    </>
  );

  return (
    <li>
      <Fold class="changed-file" summary={summary} open={open || hadComments}>
        {content ? (
          <Content file={file} content={content} comments={comments} />
        ) : (
          <FetchedContent file={file} {...source} />
        )}
      </Fold>
    </li>
  );
}

/** The files of a diff, each of which unfolds to its lines. */
export function ChangedFiles({ files, ...source }: Source & { files: FileChange[] }): VNode {
  const [filter, setFilter] = useState("");
  const unfolded = useMemo(() => chooseUnfolded(files), [files]);

  const hasFilter = files.length >= FILTER_FROM_FILES;
  const wanted = hasFilter ? filter.trim().toLowerCase() : "";
  const matching = files.filter(({ path, renamedFrom = "" }) =>
    [path, renamedFrom].some((name) => name.toLowerCase().includes(wanted)),
  );
  const [shown, more] = useFirstItems(matching, FILES_AT_A_TIME, "file");

  return (
    <>
      {hasFilter && (
        <input
          aria-label="Filter by name"
          placeholder="Filter by name"
          autocapitalize="off"
          spellcheck={false}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <ul class="changed-files" aria-label="Changed files">
        {shown.map((file) => (
          <ChangedFile key={file.path} file={file} open={unfolded.has(file)} {...source} />
        ))}
      </ul>
      {wanted && matching.length === 0 && <p class="empty">No changed file has such a name.</p>}
      {more}
    </>
  );
}

/** The sum of the files' added and removed lines. */
export function TotalTally({ files }: { files: FileChange[] }): VNode {
  const sum = (side: "added" | "removed"): number =>
    files.reduce((all, { tally }) => all + (tally?.[side] ?? 0), 0);
  return <Tally added={sum("added")} removed={sum("removed")} />;
}
