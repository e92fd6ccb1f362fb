import { randomUUID } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { namesIn } from "../memory/folders.ts";
import { syncPath } from "../store/durable.ts";
import { sha256 } from "./contents.ts";
import type { Changes, Step } from "./journal.ts";

/** Keeps a plan's changes where they outlive this process. */
export interface Recorder {
  /** Before the first change. */
  begin(changes: Changes): void;
  /** After the last, which from now on must not be taken back. */
  commit(): void;
  /** When nothing is left to take back or to sweep. */
  end(): void;
}

const entryAt = (path: string): Stats | undefined =>
  existsSync(`${dirname(path)}/`) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
// Both lie beside the file, so that a rename needs neither room nor the same disk as anything else.
const draftOf = ({ path, id }: Step): string => join(dirname(path), `.${id}.new.tmp`);
export const asideOf = ({ path, id }: Step): string => join(dirname(path), `.${id}.old.tmp`);

/** Writes and removals that happen together or not at all, in the order given. */
export class FilePlan {
  readonly #writes = new Map<string, { content: Buffer | string; mode: number } | undefined>();

  write(path: string, content: Buffer | string, mode = 0o600): void {
    this.#writes.set(path, { content, mode });
  }

  /** A file, a link or a whole folder. */
  remove(path: string): void {
    this.#writes.set(path, undefined);
  }

  /** Everything is written aside first, so a full disk stops the plan before any file has been replaced. */
  apply(recorder?: Recorder): void {
    let changes: Changes = { steps: [], folders: [] };
    try {
      changes = this.#changes();
      recorder?.begin(changes);
      for (const folder of changes.folders) mkdirSync(folder, { mode: 0o700, recursive: true });
      for (const step of changes.steps) this.#stage(step);
      syncFolders(changes);
      for (const step of changes.steps) {
        if (step.old === "moved") renameSync(step.path, asideOf(step));
        if (step.checksum) renameSync(draftOf(step), step.path);
      }
      syncFolders(changes);
    } catch (error) {
      takeBack(changes);
      sweep(changes);
      recorder?.end();
      throw new Refusal(
        "conflict",
        `Nothing was changed, because a file could not be written: ${messageOf(error)}`,
      );
    }
    recorder?.commit();
    sweep(changes);
    recorder?.end();
  }

  #changes(): Changes {
    const folders = new Set<string>();
    const need = (folder: string): void => {
      if (entryAt(folder)) return;
      need(dirname(folder));
      folders.add(folder);
    };
    const steps = [...this.#writes].map(([path, write]): Step => {
      const present = entryAt(path);
      if (write && present?.isDirectory()) throw new Error(`${path} is a folder`);
      if (write) need(dirname(path));
      // A file is replaced in one step, so that a session which starts now finds the old or the new, never none.
      const old = present && (write && present.isFile() ? "copied" : "moved");
      return { path, id: randomUUID(), old, checksum: write && sha256(write.content) };
    });
    return { steps, folders: [...folders] };
  }

  /** The draft comes first: a copy with no draft beside it is then known to be whole. */
  #stage(step: Step): void {
    const write = this.#writes.get(step.path);
    if (!write) return;
    writeFileSync(draftOf(step), write.content, { mode: write.mode });
    syncPath(draftOf(step));
    if (step.old !== "copied") return;
    copyFileSync(step.path, asideOf(step));
    syncPath(asideOf(step));
  }
}

function syncFolders({ steps, folders }: Changes): void {
  const changed = new Set(
    [...steps.map(({ path }) => path), ...folders].map((path) => dirname(path)),
  );
  for (const folder of changed) if (existsSync(folder)) syncPath(folder);
}

/**
 * Undoes as much of a plan as was done, and may be repeated. A file that something else has changed since is left as
 * it is; those steps are returned, with what they had replaced still aside.
 */
export function takeBack(changes: Changes): Step[] {
  const overtaken = changes.steps.toReversed().filter((step) => {
    const now = entryAt(step.path);
    const drafted = entryAt(draftOf(step)) !== undefined;
    const begun = step.old
      ? entryAt(asideOf(step)) && !(drafted && step.old === "copied")
      : step.checksum && now && !drafted;
    if (!begun) return false;
    const asLeft = now
      ? now.isFile() && sha256(readFileSync(step.path)) === step.checksum
      : step.old === "moved";
    if (!asLeft) return true;
    if (step.old) renameSync(asideOf(step), step.path);
    else rmSync(step.path);
    return false;
  });
  syncFolders(changes);
  return overtaken;
}

/** Removes a plan's drafts, what it set aside, and the folders that it made for nothing. */
export function sweep({ steps, folders }: Changes): void {
  for (const path of steps.flatMap((step) => [asideOf(step), draftOf(step)])) {
    if (entryAt(path)) rmSync(path, { recursive: true });
  }
  for (const folder of folders.toReversed()) {
    if (entryAt(folder)?.isDirectory() && namesIn(folder).length === 0) rmdirSync(folder);
  }
}
