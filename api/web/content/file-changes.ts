// A diff from the server, as the files and lines that a person reviews.
import type { Schemas } from "chi-sdk";
import { parsePatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { countLines, type DiffLine } from "./diff-lines.ts";

export type ServerDiff = Omit<Schemas["SessionDiff"], "session_id">;

/** Past this many differing lines, a renamed file is shown as all removed and all added. */
const MAX_RENAME_EDITS = 2000;

/**
 * A file's `---` and `+++` lines, after its `index` line. The parser trims the names in them,
 * which could mix up two files, and it takes the exact ones from `diff --git` if they are absent.
 */
const NAME_LINES = /(\nindex [^\n]*\n)--- [^\n]*\n\+\+\+ [^\n]*\n/g;

const MODES: Record<string, string> = {
  "100644": "a plain file",
  "100755": "executable",
  "120000": "a symbolic link",
  "160000": "a submodule",
};

export interface FileChange {
  path: string;
  mark: "added" | "changed" | "deleted" | "renamed";
  renamedFrom?: string;
  binary: boolean;
  /** Absent for a renamed file whose lines are past the diff's cut. */
  tally?: { added: number; removed: number };
  /** Absent for a file that is past the diff's cut. */
  content?: FileContent;
}

export interface FileContent {
  /** Such as "Now executable". */
  modeNote?: string;
  lines: DiffLine[];
}

/** What a patch says of one path. */
interface Section {
  oldMode?: string;
  newMode?: string;
  hunks: StructuredPatchHunk[];
}

/** Lists a diff's files. The two entries of a renamed file become one. */
export function listFileChanges(diff: ServerDiff): FileChange[] {
  const sections = parseSections(diff);
  const oldPaths = new Set(diff.files.map((file) => file.renamed_from));

  return diff.files
    .filter(({ path }) => !oldPaths.has(path))
    .map((file) => describeFile(file, sections));
}

/** Reads a file's lines from diffs of single paths: its own, and that of its old name. */
export function readFileContent(file: FileChange, diffs: ServerDiff[]): FileContent | undefined {
  const sections = new Map(diffs.flatMap((diff) => [...parseSections(diff)]));
  return findContent(file.path, file.renamedFrom, sections);
}

function describeFile(file: Schemas["ChangedFile"], sections: Map<string, Section>): FileChange {
  const { path, binary, status, renamed_from: renamedFrom } = file;
  const content = findContent(path, renamedFrom, sections);

  if (renamedFrom !== undefined) {
    const tally = content && countLines(content.lines);
    return { path, mark: "renamed", renamedFrom, binary, tally, content };
  }

  const mark = status === "added" || status === "deleted" ? status : "changed";
  return { path, mark, binary, tally: { added: file.additions, removed: file.deletions }, content };
}

function parseSections({ patch, truncated }: ServerDiff): Map<string, Section> {
  // The last file of a patch that was cut is not whole.
  const whole = truncated ? patch.slice(0, patch.lastIndexOf("\ndiff --git ") + 1) : patch;

  const sections = new Map<string, Section>();
  for (const part of whole === "" ? [] : parsePatch(whole.replace(NAME_LINES, "$1"))) {
    const name = part.isDelete ? part.oldFileName : part.newFileName;
    if (name === undefined) continue;

    // A file that became a link, or the reverse, is one part that deletes and one that adds.
    const path = name.replace(/^[ab]\//, "");
    const earlier = sections.get(path);
    sections.set(path, {
      oldMode: earlier?.oldMode ?? part.oldMode,
      newMode: part.newMode,
      hunks: [...(earlier?.hunks ?? []), ...part.hunks],
    });
  }
  return sections;
}

function findContent(
  path: string,
  renamedFrom: string | undefined,
  sections: Map<string, Section>,
): FileContent | undefined {
  const own = sections.get(path);
  const section = renamedFrom === undefined ? own : compareRenamed(sections.get(renamedFrom), own);
  return section && { modeNote: describeMode(section), lines: listLines(section.hunks) };
}

/** The patch deletes the old name and adds the new, so it holds both texts whole. */
function compareRenamed(before?: Section, after?: Section): Section | undefined {
  if (!before || !after) return undefined;

  const options = { context: 3, maxEditLength: MAX_RENAME_EDITS };
  const patch = structuredPatch("", "", getText(before), getText(after), "", "", options);
  const hunks = patch?.hunks ?? [...before.hunks, ...after.hunks];
  return { oldMode: before.oldMode, newMode: after.newMode, hunks };
}

function getText({ hunks }: Section): string {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const text = lines
    .filter((line) => !line.startsWith("\\"))
    .map((line) => `${line.slice(1)}\n`)
    .join("");

  const lacksLastNewline = lines.at(-1)?.startsWith("\\");
  return lacksLastNewline ? text.slice(0, -1) : text;
}

function describeMode({ oldMode, newMode }: Section): string | undefined {
  if (newMode === undefined || newMode === (oldMode ?? "100644")) return undefined;

  const now = MODES[newMode] ?? `mode ${newMode}`;
  if (oldMode === undefined) return `It is ${now}.`;
  return `It was ${MODES[oldMode] ?? `mode ${oldMode}`}, and is now ${now}.`;
}

function listLines(hunks: StructuredPatchHunk[]): DiffLine[] {
  const lines: DiffLine[] = [];

  for (const hunk of hunks) {
    let { oldStart: before, newStart: after } = hunk;
    if (lines.length > 0) lines.push({ kind: "hunk", text: "⋯" });

    for (const text of hunk.lines) {
      if (text.startsWith("\\")) lines.push({ kind: "hunk", text });
      else if (text.startsWith("-")) lines.push({ kind: "removed", text, number: before++ });
      else if (text.startsWith("+")) lines.push({ kind: "added", text, number: after++ });
      else {
        lines.push({ kind: "same", text, number: after++ });
        before++;
      }
    }
  }
  return lines;
}
