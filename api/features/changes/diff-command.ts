// /diff: all that the session has changed, as text for a person.
import type { ChangedFile, Diff } from "../../workspace/snapshots/diff.ts";
import type { RecordedSession } from "./change-sets.ts";
import { formatSessionDiff } from "./work/session-diff.ts";

/** A command's reply is kept in the log, so it is held to less than the diff route gives. */
const MAX_PATCH_KIB = 256;
const MAX_LISTED_FILES = 500;

/** Returns the changed files and their patch. `args` is empty, `stat`, or one file's path. */
export async function describeChanges(session: RecordedSession, args: string): Promise<string> {
  const isStat = /^(--)?stat$/i.test(args);
  const path = isStat || args === "" ? undefined : args;
  const diff = await formatSessionDiff(session, { path, maxBytes: MAX_PATCH_KIB * 1024 });

  const paragraphs = [
    diff.files.length > 0 ? listFiles(diff.files) : describeNoChanges(path),
    listGaps(diff, isStat).join("\n"),
    isStat ? "" : diff.patch.replace(/\n$/, ""),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function describeNoChanges(path: string | undefined): string {
  if (path === undefined) {
    return "The session has changed no files, other than any that git ignores.";
  }
  return `The session has not changed ${formatPath(path)}. /diff stat lists what it has changed.`;
}

/** A renamed file has one line, although the diff has its old name as deleted too. */
function listFiles(files: ChangedFile[]): string {
  const oldPaths = new Set(files.map(({ renamed_from }) => renamed_from));
  const listed = files.filter(({ path, status }) => status !== "deleted" || !oldPaths.has(path));

  const lines = listed.slice(0, MAX_LISTED_FILES).map(describeFile);
  if (listed.length > lines.length) lines.push(`and ${listed.length - lines.length} more files`);
  return lines.join("\n");
}

function describeFile(file: ChangedFile): string {
  const path = formatPath(file.path);
  if (file.renamed_from !== undefined) {
    return `renamed   ${formatPath(file.renamed_from)} to ${path}`;
  }

  const size = file.binary ? "binary" : `+${file.additions} -${file.deletions}`;
  return `${file.status.padEnd(9)} ${path}  ${size}`;
}

/** Says in which ways the reply is not the whole change. */
function listGaps({ final, truncated, skipped }: Diff, isStat: boolean): string[] {
  const gaps = skipped.map(
    ({ path, reason }) => `${formatPath(path)} is not shown (${reason.replaceAll("_", " ")}).`,
  );

  if (!final) gaps.push("A turn is running, or its end was not recorded: this is all up to now.");
  if (truncated && !isStat) {
    gaps.push(`The patch stops at ${MAX_PATCH_KIB} KiB. /diff PATH shows one file.`);
  }
  return gaps;
}

/** A name with a line break in it must not pass for two files. */
function formatPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}
