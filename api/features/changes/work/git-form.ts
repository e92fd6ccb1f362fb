// Snapshots hold files as they are on disk, while commits and patches hold them as git stores them:
// with line endings converted and clean filters run. This turns the first into the second.
import { type GitCall, GitError, readGitBytes } from "../../../workspace/git.ts";
import type { ChangeSet } from "../../../workspace/snapshots/change-set.ts";
import {
  decodeList,
  encodeList,
  type RawPath,
  toText,
} from "../../../workspace/snapshots/raw-path.ts";
import {
  type Change,
  type Entry,
  isSameEntry,
  listSides,
  MODES,
} from "../../../workspace/snapshots/snapshot.ts";
import { askGit } from "../../../workspace/worktrees/git-calls.ts";
import type { SourceRepository } from "./source.ts";
import { withEnv, writeSide } from "./trees.ts";

/** What git does to a file on its way in. `lfs` puts its content where no caller can get it. */
type Conversion = "line_endings" | "content" | "lfs";

const LINE_ENDING_ATTRIBUTES = ["text", "eol", "crlf"];
const CONTENT_ATTRIBUTES = ["filter", "ident", "working-tree-encoding"];

export interface FormOptions {
  /** Leave a new file's line endings as they are, so that it arrives byte for byte. */
  keepNewEndings: boolean;
}

/** Returns the changes that a set's trees hold, in git's form. Some may then vanish. */
export async function toGitForm(
  set: ChangeSet,
  source: SourceRepository | undefined,
  { keepNewEndings }: FormOptions,
): Promise<Change[]> {
  const leftOut = new Set([...set.secrets, ...set.lost]);
  const changes = set.changes.filter(({ path }) => !leftOut.has(toText(path)));
  if (!source || changes.length === 0) return changes;

  const conversions = await readConversions(source.git, changes);
  const affected = changes.filter(({ path }) => conversions.has(path));
  if (affected.length === 0) return changes;

  const stored = await findStored(source.git, affected);
  const hadReturns = await findCarriageReturns(set, affected, "before");
  const hasReturns = await findCarriageReturns(set, affected, "after");

  function chooseSides({ path, before }: Change): { before: boolean; after: boolean } {
    const conversion = conversions.get(path);
    if (conversion === undefined) return { before: false, after: false };
    if (conversion !== "line_endings") return { before: true, after: conversion !== "lfs" };

    // git leaves alone a file that was committed with carriage returns.
    const keepsEndings = before ? hadReturns.has(path) && stored.has(before.id) : keepNewEndings;
    return { before: hadReturns.has(path), after: hasReturns.has(path) && !keepsEndings };
  }

  const converter = createConverter(set, source);
  async function convert(path: RawPath, entry: Entry | undefined): Promise<Entry | undefined> {
    if (!entry || entry.mode === MODES.link || stored.has(entry.id)) return entry;

    const input = await readGitBytes(["cat-file", "blob", entry.id], set.git);
    const args = ["hash-object", "-w", "--stdin", `--path=${toText(path)}`];
    const id = await readGitBytes(args, { ...converter, input });
    return { mode: entry.mode, id: id.toString().trim() };
  }

  const converted: Change[] = [];
  for (const change of changes) {
    const { path } = change;
    const sides = chooseSides(change);
    const before = sides.before ? await convert(path, change.before) : change.before;
    const after = sides.after ? await convert(path, change.after) : change.after;

    if (!isSameEntry(before, after)) converted.push({ path, before, after });
  }
  return converted;
}

/** A path that git stores unchanged is absent. */
async function readConversions(
  git: GitCall,
  changes: readonly Change[],
): Promise<Map<RawPath, Conversion>> {
  const paths = changes.map(({ path }) => path);
  const autocrlf = await askGit(["config", "--type=bool-or-str", "core.autocrlf"], git);
  const convertsAll = autocrlf !== undefined && autocrlf !== "false";
  const conversions = new Map<RawPath, Conversion>(
    convertsAll ? paths.map((path) => [path, "line_endings"]) : [],
  );

  // Each path's attributes come in the order asked, so the stronger conversion is the last one set.
  const args = ["check-attr", "-z", "--stdin", ...LINE_ENDING_ATTRIBUTES, ...CONTENT_ATTRIBUTES];
  const fields = decodeList(await readGitBytes(args, { ...git, input: encodeList(paths) }));

  for (let index = 0; index < fields.length; index += 3) {
    const [path = "", name = "", value] = fields.slice(index, index + 3);
    if (value === "unspecified" || value === "unset") continue;

    if (LINE_ENDING_ATTRIBUTES.includes(name)) conversions.set(path, "line_endings");
    else conversions.set(path, value === "lfs" ? "lfs" : "content");
  }
  return conversions;
}

/** Returns the ids that the repository itself has, which are in git's form already. */
async function findStored(git: GitCall, changes: readonly Change[]): Promise<Set<string>> {
  const input = encodeList(
    listSides(changes).map(({ id }) => id),
    "\n",
  );
  const call = { ...withEnv(git, { GIT_NO_LAZY_FETCH: "1" }), input };

  const output = await readGitBytes(["cat-file", "--batch-check=%(objectname)"], call);
  return new Set(decodeList(output, "\n").filter((line) => !line.endsWith(" missing")));
}

/** One search spares most files a process each. */
async function findCarriageReturns(
  set: ChangeSet,
  changes: readonly Change[],
  side: "before" | "after",
): Promise<Set<RawPath>> {
  const tree = await writeSide(set, changes, side);
  const args = ["grep", "-l", "-z", "-F", "-e", "\r", tree];

  const output = await readGitBytes(args, set.git).catch((error) => {
    if (error instanceof GitError && error.exitCode === 1) return Buffer.alloc(0);
    throw error;
  });
  return new Set(decodeList(output).map((name) => name.slice(`${tree}:`.length)));
}

/** The user's git, which writes to the set's own objects and accepts mixed line endings. */
function createConverter({ scratch }: ChangeSet, { git }: SourceRepository): GitCall {
  const count = Number(git.env.GIT_CONFIG_COUNT ?? 0);

  return withEnv(git, {
    GIT_OBJECT_DIRECTORY: scratch,
    [`GIT_CONFIG_KEY_${count}`]: "core.safecrlf",
    [`GIT_CONFIG_VALUE_${count}`]: "false",
    GIT_CONFIG_COUNT: String(count + 1),
  });
}
