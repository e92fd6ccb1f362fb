import { join } from "node:path";
import type { Env } from "../base/env.ts";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import { bundlesFolder, bytesOf, namesIn, projectFolder } from "../memory/folders.ts";
import { withoutLines } from "../memory/index-text.ts";
import { Memory } from "../memory/memory.ts";
import { INDEX } from "../memory/names.ts";
import { ScopeFolder, savedLike } from "../memory/scope-folder.ts";
import { freshTrashFolder } from "../memory/trash.ts";
import { FilePlan } from "./file-plan.ts";
import { Journal } from "./journal.ts";
import { type BundleRecord, bundleRecords } from "./records.ts";
import { exclusively } from "./recover.ts";

export interface BundleContext {
  paths: Paths;
  /** The user's folder: relative paths start here, and it decides the project. */
  dir: string;
  env: Env;
}

export function installedRecord(paths: Paths, name: string): BundleRecord {
  const record = bundleRecords(paths).find((each) => each.name === name);
  if (!record)
    throw new Refusal(
      "not_found",
      `No bundle named ${name} is installed. \`chi bundle list\` names them.`,
    );
  return record;
}

/** Where an installed bundle's memories are. */
export function folderOf(
  { paths, dir }: BundleContext,
  record: Pick<BundleRecord, "scope" | "project">,
): ScopeFolder {
  const { scope, project } = record;
  if (scope === "project" && project) return new ScopeFolder(scope, projectFolder(paths, project));
  return new Memory(paths, dir).folder(scope);
}

/** The changes that one command makes to one bundle, gathered before any is made. */
export class Operation {
  readonly files = new FilePlan();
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
    this.index = folder.index();
  }

  /** A path inside the installed bundle's own folder. */
  own(...path: string[]): string {
    return join(bundlesFolder(this.paths), this.name, ...path);
  }

  keepInTrash(as: string, content: Buffer): void {
    this.trash ??= freshTrashFolder(this.paths, this.name);
    this.files.write(join(this.trash, as), content);
  }

  removeMemory(file: string): void {
    const content = bytesOf(join(this.folder.path, file));
    if (content) this.keepInTrash(file, content);
    if (content) this.files.remove(join(this.folder.path, file));
    this.index = withoutLines(this.index, (name) => `${name}.md` === file);
  }

  saveIndex(): void {
    const path = this.folder.file(INDEX);
    if (this.index !== this.folder.index())
      this.files.write(path, savedLike(bytesOf(path), this.index));
  }

  /** Makes the changes, under a journal from which the next command takes them back if this one is killed. */
  apply(): void {
    const journal = new Journal(bundlesFolder(this.paths));
    const rules = namesIn(this.own("guardrails")).map((file) => [
      file,
      bytesOf(this.own("guardrails", file))?.toString("base64") ?? "",
    ]);
    const about = { bundle: this.name, scope: this.folder.scope, memories: this.folder.path };
    this.files.apply({
      begin: (changes) => journal.begin({ ...changes, ...about, rules: Object.fromEntries(rules) }),
      commit: () => journal.commit(),
      end: () => journal.end(),
    });
  }
}

/** Plans once, so that a refusal or a dry run creates not even a lock; then again under the locks, and applies that. */
export async function perform<Result>(
  plan: () => [Operation, Result],
  dryRun = false,
): Promise<Result> {
  const [{ paths, folder }, preview] = plan();
  if (dryRun) return preview;
  return exclusively(paths, () =>
    folder.locked(() => {
      const [operation, result] = plan();
      operation.apply();
      return result;
    }),
  );
}

/** Text from a bundle must not steer the terminal. */
export const printable = (line: string): string => line.replace(/\p{Cc}+/gu, " ");
