// Decides what an install or an upgrade does to each memory, given what the user has done to it.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../base/hash.ts";
import type { Json } from "../base/json.ts";
import { decodeHandWrittenText } from "../base/text-file.ts";
import {
  type BundleRecord,
  findOwningBundles,
  type RecordedMemory,
} from "../memory/bundle-records.ts";
import { readBytes, readText } from "../memory/files.ts";
import {
  type IndexLine,
  parseIndex,
  removeIndexLines,
  setIndexLine,
} from "../memory/index-text.ts";
import { findOverlayBase, toMemoryName } from "../memory/names.ts";
import { hasChecksum } from "./checksum.ts";
import type { Bundle } from "./contents.ts";
import { mergeText } from "./merge.ts";
import type { BundleOperation } from "./operation.ts";

export const OUTCOME_LABELS = {
  installed: "installed",
  unchanged: "unchanged",
  updated: "updated",
  merged: "merged with your edits",
  kept: "kept with your edits",
  behind: "left as it is: your edits conflict with the new version (--force takes the bundle's)",
  replaced: "replaced; yours is in the trash",
  skipped: "skipped: you have a memory of that name (--force takes the bundle's)",
  removed: "no longer in the bundle; moved to the trash",
  released: "no longer in the bundle; it stays, edited or in use",
} as const;
export type MemoryOutcome = keyof typeof OUTCOME_LABELS;

/** One memory of the bundle, and what is on disk under its name. */
interface IncomingMemory {
  file: string;
  incoming: Buffer;
  description: string | undefined;
  current: Buffer | undefined;
  /** Set when the installed bundle owns the file. */
  recorded: RecordedMemory | undefined;
}

interface Decision {
  outcome: MemoryOutcome;
  /** The memory's new content, if it gets any. */
  content?: Buffer;
}

/** Plans the memories of an install or upgrade. Returns their outcomes and the record's `files`. */
export function placeMemories(
  operation: BundleOperation,
  bundle: Bundle,
  old: BundleRecord | undefined,
  force: boolean,
): { outcomes: Record<string, MemoryOutcome>; files: Json } {
  const outcomes: Record<string, MemoryOutcome> = {};
  const files: Json = {};

  for (const [file, incoming] of bundle.memories) {
    const memory: IncomingMemory = {
      file,
      incoming,
      description: bundle.manifest.files.get(file)?.description,
      current: readBytes(join(operation.folder.path, file)),
      recorded: old?.files.get(file),
    };
    const decision = decideOutcome(operation, memory, force);
    outcomes[file] = decision.outcome;
    if (decision.outcome === "skipped") continue;

    files[file] = writeMemory(operation, memory, decision);
    if (isOverlay(memory)) placeOverlay(operation, bundle, file);
    else updateIndexLine(operation, memory, decision, force);
  }

  if (!old) return { outcomes, files };

  for (const file of old.files.keys()) {
    if (!bundle.memories.has(file)) outcomes[file] = dropMemory(operation, old, file);
  }
  return { outcomes, files };
}

/**
 * Ends the bundle's ownership of a file. It goes to the trash, unless `keep` is set or another
 * bundle owns it too. Returns whether it stays.
 */
export function releaseMemory(operation: BundleOperation, file: string, keep: boolean): boolean {
  const { paths, folder } = operation;
  const name = toMemoryName(file);
  const otherOwner = findOwningBundles(paths, folder, file).find((one) => one !== operation.name);
  if (!folder.has(name) || (!keep && !otherOwner)) {
    operation.removeMemory(file);
    return false;
  }

  if (parseIndex(operation.index).has(name)) {
    const bytes = statSync(folder.getFile(name)).size;
    const update = { name, scope: folder.scope, bytes, bundle: otherOwner ?? null };
    operation.index = setIndexLine(operation.index, update);
  }
  return true;
}

/** Whether a memory's text differs from what the bundle installed. */
export function isEdited(record: BundleRecord, file: string, current: Buffer): boolean {
  if (hasChecksum(current, record.files.get(file)?.checksum)) return false;
  return decodeHandWrittenText(current) !== readText(join(record.folder, "bases", file));
}

function decideOutcome(
  operation: BundleOperation,
  { file, incoming, current, recorded }: IncomingMemory,
  force: boolean,
): Decision {
  if (!current) return { outcome: "installed", content: incoming };
  if (!recorded && !force) return { outcome: "skipped" };

  const mine = decodeHandWrittenText(current);
  const theirs = decodeHandWrittenText(incoming);
  if (mine === theirs) return { outcome: "unchanged" };

  // The base is the bundle's text as it was last installed.
  const base = recorded && readText(operation.getOwnPath("bases", file));
  const isUnedited = mine === base || hasChecksum(current, recorded?.checksum);
  if (isUnedited) return { outcome: "updated", content: incoming };
  if (force) return { outcome: "replaced", content: incoming };

  const isBundleUnchanged = theirs === base || hasChecksum(incoming, recorded?.checksum);
  if (isBundleUnchanged) return { outcome: "kept" };

  const merged = base === undefined ? undefined : mergeText(base, mine, theirs);
  if (merged === undefined) return { outcome: "behind" };
  if (merged.trimEnd() === mine.trimEnd()) return { outcome: "kept" };
  return { outcome: "merged", content: operation.encodeEdit(file, merged) };
}

/** Writes the memory and the bundle's own copy of it. Returns its entry in the record. */
function writeMemory(
  operation: BundleOperation,
  { file, incoming, description, current, recorded }: IncomingMemory,
  { outcome, content }: Decision,
): Json {
  const overwritesEdits = outcome === "merged" || outcome === "replaced";
  if (current && overwritesEdits) operation.copyToTrash(file, current);
  if (content) operation.files.write(join(operation.folder.path, file), content);

  // A file that is behind keeps its old base, so that the next upgrade tries the same merge again.
  const waitingPath = operation.getOwnPath("incoming", file);
  if (outcome === "behind") {
    operation.files.write(waitingPath, incoming);
    return { checksum: recorded?.checksum, description, conflict: true };
  }

  operation.files.write(operation.getOwnPath("bases", file), incoming);
  if (existsSync(waitingPath)) operation.files.remove(waitingPath);
  return { checksum: sha256Hex(incoming), description };
}

/** A dotted file is an overlay unless the manifest describes it, as an overlay has no index line. */
function isOverlay({ file, description }: IncomingMemory): boolean {
  return description === undefined && findOverlayBase(toMemoryName(file)) !== undefined;
}

/** Keeps an overlay out of the index, and warns when the bundle does not hold its base. */
function placeOverlay(operation: BundleOperation, bundle: Bundle, file: string): void {
  const name = toMemoryName(file);
  operation.index = removeIndexLines(operation.index, (each) => each === name);

  const base = findOverlayBase(name);
  if (!base || bundle.memories.has(`${base}.md`)) return;

  const target = operation.folder.has(base)
    ? `your memory ${base}`
    : `${base}, and loads only once that exists`;
  operation.lines.push(
    `Warning: ${file} is taken as a model overlay of ${target}. ` +
      "A description in the manifest makes it a memory.",
  );
}

function updateIndexLine(
  operation: BundleOperation,
  memory: IncomingMemory,
  { content }: Decision,
  force: boolean,
): void {
  const name = toMemoryName(memory.file);
  const line = parseIndex(operation.index).get(name);
  const keepsUsersWords = !force && isReworded(line, memory.recorded);
  const description = keepsUsersWords ? undefined : memory.description;

  const hasNewDescription = Boolean(description) && description !== line?.description;
  if (!content && !hasNewDescription && line?.bundle === operation.name) return;

  operation.index = setIndexLine(operation.index, {
    name,
    scope: operation.folder.scope,
    bytes: (content ?? memory.current ?? memory.incoming).length,
    description,
    bundle: operation.name,
  });
}

/** Whether the user has given the memory another description than the bundle did. */
function isReworded(line: IndexLine | undefined, recorded: RecordedMemory | undefined): boolean {
  if (!recorded || !line?.description) return false;
  return line.description !== recorded.description;
}

/** Handles a memory that the new version does not have. If the user edited it, it stays theirs. */
function dropMemory(operation: BundleOperation, old: BundleRecord, file: string): MemoryOutcome {
  const current = readBytes(join(operation.folder.path, file));
  const wasEdited = current !== undefined && isEdited(old, file, current);
  const stays = releaseMemory(operation, file, wasEdited);

  operation.files.remove(operation.getOwnPath("bases", file));
  operation.files.remove(operation.getOwnPath("incoming", file));
  return stays ? "released" : "removed";
}
