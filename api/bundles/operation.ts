// What the bundle commands share: their context, and the way that they change files.
import { join } from "node:path";
import type { Env } from "../base/env.ts";
import { rewriteText } from "../base/text-rewrite.ts";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import { type BundleRecord, bundleRecords } from "../memory/bundle-records.ts";
import { namesIn, readBytes } from "../memory/files.ts";
import { getBundlesFolder, getProjectFolder } from "../memory/folders.ts";
import { removeIndexLines } from "../memory/index-text.ts";
import { Memory } from "../memory/memory.ts";
import { INDEX } from "../memory/names.ts";
import { formatReencodedNotice, ScopeFolder } from "../memory/scope-folder.ts";
import { findFreeTrashFolder } from "../memory/trash.ts";
import { FilePlan } from "./file-plan.ts";
import { Journal } from "./journal.ts";
import { withBundleLock } from "./recover.ts";

export interface BundleContext {
  paths: Paths;
  /** The user's folder: relative paths start here, and it decides the project. */
  dir: string;
  env: Env;
}

export interface PlannedOperation<Result> {
  operation: BundleOperation;
  /** What the command reports once the operation is applied. */
  result: Result;
}

/** Refuses when no bundle of that name is installed. */
export function getInstalledRecord(paths: Paths, name: string): BundleRecord {
  const record = bundleRecords(paths).find((each) => each.name === name);
  if (record) return record;

  throw new Refusal(
    "not_found",
    `No bundle named ${name} is installed. \`chi bundle list\` names them.`,
  );
}

/** Where a bundle's memories are. Without a recorded project, the user's folder decides. */
export function getMemoryFolder(
  { paths, dir }: BundleContext,
  { scope, project }: Pick<BundleRecord, "scope" | "project">,
): ScopeFolder {
  if (scope === "project" && project) {
    return new ScopeFolder(paths, scope, getProjectFolder(paths, project));
  }
  return new Memory(paths, dir).folder(scope);
}

/** The changes that one command makes to one bundle, gathered before any is made. */
export class BundleOperation {
  readonly files = new FilePlan();
  /** What to tell the user. */
  readonly lines: string[] = [];
  /** The scope's index, as it will be. */
  index: string;
  /** The folder in the trash, once something goes there. */
  trash: string | undefined;

  constructor(
    readonly paths: Paths,
    readonly name: string,
    readonly folder: ScopeFolder,
  ) {
    this.index = folder.readIndex();
  }

  /** A path inside the installed bundle's own folder. */
  getOwnPath(...parts: string[]): string {
    return join(getBundlesFolder(this.paths), this.name, ...parts);
  }

  /** Returns the copy's path. */
  copyToTrash(file: string, content: Buffer): string {
    this.trash ??= findFreeTrashFolder(this.paths, this.name);
    const copy = join(this.trash, file);
    this.files.write(copy, content);
    return copy;
  }

  /** Moves a memory's file to the trash, if it has one, and removes its index line. */
  removeMemory(file: string): void {
    const path = join(this.folder.path, file);
    const content = readBytes(path);
    if (content) {
      this.copyToTrash(file, content);
      this.files.remove(path);
    }

    this.index = removeIndexLines(this.index, (name) => `${name}.md` === file);
  }

  /**
   * Returns the bytes for an edit of a file in the scope's folder, in which all else keeps its bytes.
   * If the file's encoding cannot hold the text, it is copied to the trash and the user is told.
   */
  encodeEdit(file: string, text: string): Buffer {
    const original = readBytes(join(this.folder.path, file));
    if (!original) return Buffer.from(text);

    const rewritten = rewriteText(original, text);
    if (rewritten) return rewritten;

    this.lines.push(formatReencodedNotice(file, this.copyToTrash(file, original)));
    return Buffer.from(text);
  }

  saveIndex(): void {
    if (this.index === this.folder.readIndex()) return;
    this.files.write(this.folder.getFile(INDEX), this.encodeEdit(`${INDEX}.md`, this.index));
  }

  /** Makes the changes, under a journal from which they can be undone if this process is killed. */
  apply(): void {
    const journal = new Journal(getBundlesFolder(this.paths));
    const subject = {
      bundle: this.name,
      scope: this.folder.scope,
      memories: this.folder.path,
      rules: this.#readRulesAsBase64(),
    };

    this.files.apply({
      begin: (changes) => journal.begin({ ...changes, ...subject }),
      commit: () => journal.commit(),
      end: () => journal.end(),
    });
  }

  #readRulesAsBase64(): Record<string, string> {
    const entries = namesIn(this.getOwnPath("guardrails")).map((file) => {
      const content = readBytes(this.getOwnPath("guardrails", file));
      return [file, content?.toString("base64") ?? ""];
    });
    return Object.fromEntries(entries);
  }
}

/**
 * Plans once, so that a refusal or a dry run creates not even a lock. Then plans again under the
 * locks, and applies that plan.
 */
export async function runOperation<Result>(
  plan: () => PlannedOperation<Result>,
  dryRun = false,
): Promise<Result> {
  const preview = plan();
  if (dryRun) return preview.result;

  const { paths, folder } = preview.operation;
  return withBundleLock(paths, () =>
    folder.withLock(() => {
      const { operation, result } = plan();
      operation.apply();
      return result;
    }),
  );
}

/** Takes out control characters, since text from a bundle must not steer the terminal. */
export function toPrintable(line: string): string {
  return line.replace(/\p{Cc}+/gu, " ");
}
