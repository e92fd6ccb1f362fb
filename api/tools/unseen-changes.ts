// Keeps the file tools from overwriting what has changed since the model last saw a file.
import { fitLines } from "../base/truncate.ts";
import type { FileSighting } from "../contract/messages.ts";
import { blobId } from "../store/blobs.ts";
import { readSeenCopy, saveSeenCopy } from "../store/seen-copies.ts";
import { formatLineRange, type LineRange } from "./lines.ts";
import { covers, type KnownFile, type SeenFiles } from "./seen-files.ts";
import type { ToolContext } from "./tool.ts";

const MAX_DIFF_CHARS = 3000;

/** What a change replaces. Quoted `text` is known to the model, whatever else has changed. */
export type ChangeScope = { kind: "file" } | { kind: "lines"; range: LineRange } | { kind: "text" };

/** A file as it is on disk. */
export interface CurrentFile {
  /** Its path in sightings. */
  path: string;
  bytes: Buffer;
  changeTime: number;
  /** False when a rule keeps the model from reading it. */
  mayShow: boolean;
}

/** Completes a sighting of these bytes for the log, and keeps a copy if the model is up to date. */
export async function recordSighting(
  bytes: Buffer,
  facts: Omit<FileSighting, "version">,
  { session, sessionDir }: ToolContext,
): Promise<FileSighting | undefined> {
  if (!session) return undefined;

  const sighting = { ...facts, version: blobId(bytes) };
  const { outdated } = session.seenFiles.predict(sighting);
  if (!outdated) await saveSeenCopy(sessionDir, sighting.path, bytes);
  return sighting;
}

/** Throws, saying what has changed, if a change would be made from an outdated view of the file. */
export async function refuseIfOutdated(
  file: CurrentFile,
  scope: ChangeScope,
  { session, sessionDir }: ToolContext,
): Promise<void> {
  if (!session || isUpToDate(file, scope, session.seenFiles)) return;

  const { seenFiles } = session;
  const isOwn = seenFiles.wasCommandRunning(file.changeTime);
  const when = isOwn ? "while your command ran" : "since you last saw it";
  const refusal = `Nothing was written: ${file.path} has changed ${when}. ${advise(scope)}`;

  const known = seenFiles.getKnown(file.path);
  const changes = known && file.mayShow ? await describeChanges(file, known, sessionDir) : "";
  throw new Error(refusal + changes);
}

function isUpToDate(file: CurrentFile, scope: ChangeScope, seenFiles: SeenFiles): boolean {
  const known = seenFiles.getKnown(file.path);
  if (!known) {
    return scope.kind === "text" || !seenFiles.hasChangedSinceGlimpse(file.path, file.changeTime);
  }

  // A formatter that the model ran need not cost it a read. Nor can it be asked for a denied one.
  if (known.version !== blobId(file.bytes)) {
    return scope.kind === "text" && (!file.mayShow || seenFiles.wasCommandRunning(file.changeTime));
  }

  if (!known.outdated || scope.kind === "text") return true;
  return scope.kind === "lines" && covers(known.outdated.linesRead, scope.range);
}

function advise(scope: ChangeScope): string {
  const keep = "then make your change so that it keeps what is new.";
  if (scope.kind === "file") return `Read all of it again, ${keep}`;
  if (scope.kind === "lines") {
    return `Read it again around ${formatLineRange(scope.range)}, ${keep}`;
  }
  return `Read it again, ${keep}`;
}

async function describeChanges(
  { path, bytes }: CurrentFile,
  known: KnownFile,
  sessionDir: string,
): Promise<string> {
  const seen = await readSeenCopy(sessionDir, path, known.outdated?.since ?? known.version);
  if (!seen) return "";

  const { diffFile } = await import("./change-report.ts");
  const lines = (await diffFile(path, seen, bytes)).trimEnd().split(/\r?\n/);
  return ` What changed:\n${fitLines(lines, MAX_DIFF_CHARS, "More has changed.", false)}`;
}
