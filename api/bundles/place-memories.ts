import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../base/text-file.ts";
import { bytesOf, textOf } from "../memory/folders.ts";
import { indexLines, withLine, withoutLines } from "../memory/index-text.ts";
import { baseOf } from "../memory/names.ts";
import { savedLike } from "../memory/scope-folder.ts";
import { type Bundle, hasChecksum, sha256 } from "./contents.ts";
import { mergeText } from "./merge.ts";
import type { Operation } from "./operation.ts";
import { type BundleRecord, type Mapping, ownersOf } from "./records.ts";

export const OUTCOMES = {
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
export type Outcome = keyof typeof OUTCOMES;

interface Sides {
  incoming: Buffer;
  current: Buffer | undefined;
  /** The checksum of the bundle's last text, when the bundle owns the file. */
  recorded: string | undefined;
  base: string | undefined;
}

/** What becomes of one memory, and its new content if it gets any. */
function decide({ incoming, current, recorded, base }: Sides, force: boolean): [Outcome, Buffer?] {
  if (!current) return ["installed", incoming];
  if (recorded === undefined && !force) return ["skipped"];
  const [mine, theirs] = [decodeText(current), decodeText(incoming)];
  if (mine === theirs) return ["unchanged"];
  if (recorded !== undefined && (hasChecksum(current, recorded) || mine === base))
    return ["updated", incoming];
  if (force) return ["replaced", incoming];
  if (theirs === base || hasChecksum(incoming, recorded ?? "")) return ["kept"];
  const merged = base === undefined ? undefined : mergeText(base, mine, theirs);
  if (merged === undefined) return ["behind"];
  return merged.trimEnd() === mine.trimEnd() ? ["kept"] : ["merged", savedLike(current, merged)];
}

/** A dotted file is an overlay unless the manifest describes it: an overlay has no index line to describe. */
function isOverlay(op: Operation, bundle: Bundle, file: string): boolean {
  const base = baseOf(file.slice(0, -3));
  if (!base || bundle.manifest.files.get(file)?.description !== undefined) return false;
  if (!bundle.memories.has(`${base}.md`)) {
    const when = op.folder.has(base)
      ? `your memory ${base}`
      : `${base}, and loads only once that exists`;
    op.lines.push(
      `Warning: ${file} is taken as a model overlay of ${when}. A description in the manifest makes it a memory.`,
    );
  }
  return true;
}

/** Lets go of a file: to the trash, unless `keep` or another bundle owns it too. Returns whether it stays. */
export function releaseMemory(op: Operation, file: string, keep: boolean): boolean {
  const name = file.slice(0, -3);
  const other = ownersOf(op.paths, op.folder, file).find((owner) => owner !== op.name);
  if (!op.folder.has(name) || (!keep && !other)) {
    op.removeMemory(file);
    return false;
  }
  if (indexLines(op.index).has(name)) {
    const bytes = statSync(op.folder.file(name)).size;
    op.index = withLine(op.index, { name, scope: op.folder.scope, bytes, bundle: other ?? null });
  }
  return true;
}

export function isEdited(record: BundleRecord, file: string, current: Buffer): boolean {
  if (hasChecksum(current, record.files.get(file)?.checksum ?? "")) return false;
  return decodeText(current) !== textOf(join(record.folder, "bases", file));
}

/** Plans the memories of an install or upgrade. Returns each one's outcome, and the record's `files`. */
export function placeMemories(
  op: Operation,
  bundle: Bundle,
  old: BundleRecord | undefined,
  force: boolean,
): { outcomes: Record<string, Outcome>; files: Mapping } {
  const outcomes: Record<string, Outcome> = {};
  const files: Mapping = {};
  for (const [file, incoming] of bundle.memories) {
    const name = file.slice(0, -3);
    const current = bytesOf(op.folder.file(name));
    const recorded = old?.files.get(file)?.checksum;
    const base = recorded === undefined ? undefined : textOf(op.own("bases", file));
    const [outcome, content] = decide({ incoming, current, recorded, base }, force);
    outcomes[file] = outcome;
    if (outcome === "skipped") continue;

    if (current && (outcome === "merged" || outcome === "replaced")) op.keepInTrash(file, current);
    if (content) op.files.write(op.folder.file(name), content);
    const description = bundle.manifest.files.get(file)?.description;
    // A file that is behind keeps its old base, so that the next upgrade tries the same merge again.
    const behind = outcome === "behind";
    op.files.write(op.own(behind ? "incoming" : "bases", file), incoming);
    if (!behind && existsSync(op.own("incoming", file))) op.files.remove(op.own("incoming", file));
    files[file] = {
      checksum: behind ? recorded : sha256(incoming),
      description,
      conflict: behind || undefined,
    };

    const line = indexLines(op.index).get(name);
    // A description that the user reworded stays theirs.
    const reworded =
      !force &&
      old?.files.has(file) &&
      line?.description !== (old.files.get(file)?.description ?? "");
    const wanted = reworded && line?.description ? undefined : description;
    if (isOverlay(op, bundle, file)) op.index = withoutLines(op.index, (each) => each === name);
    else if (content || line?.bundle !== op.name || (wanted && wanted !== line.description)) {
      const bytes = (content ?? current ?? incoming).length;
      op.index = withLine(op.index, {
        name,
        scope: op.folder.scope,
        bytes,
        description: wanted,
        bundle: op.name,
      });
    }
  }
  for (const file of old?.files.keys() ?? []) {
    if (!old || bundle.memories.has(file)) continue;
    const current = bytesOf(join(op.folder.path, file));
    outcomes[file] = releaseMemory(op, file, !!current && isEdited(old, file, current))
      ? "released"
      : "removed";
    for (const kept of ["bases", "incoming"]) op.files.remove(op.own(kept, file));
  }
  return { outcomes, files };
}
