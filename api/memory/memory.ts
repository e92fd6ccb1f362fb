import { isUtf8 } from "node:buffer";
import { existsSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import { findOwningBundles } from "./bundle-records.ts";
import { getRealPath, readBytes } from "./files.ts";
import { getProjectFolder, getProjectKey, getSystemFolder, SCOPES, type Scope } from "./folders.ts";
import { parseIndex, removeIndexLines, setIndexLine, toOneLine } from "./index-text.ts";
import {
  checkName,
  checkOverlayName,
  findNameFault,
  findOverlayBase,
  getModelKey,
  INDEX,
  type MemoryModel,
  parseReference,
  toMemoryName,
} from "./names.ts";
import { buildMemoryPrompt, INDEX_TITLES, type MemoryPrompt } from "./prompt.ts";
import {
  type FoundMemory,
  formatReencodedNotice,
  type IndexEdit,
  type MemoryEntry,
  ScopeFolder,
  SEPARATOR,
} from "./scope-folder.ts";
import { createTrashFolder } from "./trash.ts";
import { checkWrite, type MemoryWrite } from "./write-rules.ts";

export interface MemoryOptions {
  /** Names, each hidden in both scopes. */
  muted?: readonly string[] | undefined;
  /** `memory.index_warn_tokens`; 0 or none turns the warning off. */
  indexWarnTokens?: number | undefined;
}

export interface LookupOptions {
  /** Without one, the project is searched and then the system. */
  scope?: Scope | undefined;
  /** Adds this model's overlay to the text. */
  model?: MemoryModel | undefined;
}

export interface MemoryChange {
  name: string;
  scope: Scope;
  path: string;
  /** For the model or the user, with any warning. */
  message: string;
}

const CHARS_PER_TOKEN = 4;

/**
 * The memories that a session in `dir` sees. A reference to one is `name` or `scope/name`.
 * Reading never creates a file or folder.
 */
export class Memory {
  readonly #muted: Set<string>;
  #projectKey: string | undefined;

  constructor(
    private readonly paths: Paths,
    private readonly dir: string,
    private readonly options: MemoryOptions = {},
  ) {
    const muted = (options.muted ?? []).map((reference) => parseReference(reference).name);
    this.#muted = new Set(muted.map((name) => toMemoryName(name).toLowerCase()));
  }

  /** False until a first memory is saved, in any scope or project. */
  exists(): boolean {
    return existsSync(getSystemFolder(this.paths));
  }

  folder(scope: Scope): ScopeFolder {
    const { paths } = this;
    if (scope === "system") return new ScopeFolder(paths, scope, getSystemFolder(paths));

    this.#projectKey ??= getProjectKey(this.dir, paths.home);
    return new ScopeFolder(paths, scope, getProjectFolder(paths, this.#projectKey));
  }

  /** Ignores case, as macOS does when it finds files. A muted memory's overlays are muted too. */
  isMuted(name: string): boolean {
    const lower = name.toLowerCase();
    if (this.#muted.has(lower)) return true;
    if (!this.#muted.has(findOverlayBase(lower) ?? "")) return false;

    return this.#getFolders().some((folder) => folder.isOverlay(name));
  }

  list(scope?: Scope): MemoryEntry[] {
    return this.#getFolders(scope).flatMap((folder) => folder.listEntries());
  }

  /** Reads one memory, muted or not. */
  find(reference: string, { scope, model }: LookupOptions = {}): FoundMemory | undefined {
    const { name, folders } = this.#resolve(reference, scope);

    for (const folder of folders) {
      const text = name === INDEX ? this.#readVisibleIndex(folder) : folder.read(name, model);
      if (text === undefined) continue;
      return { name, scope: folder.scope, path: folder.getFile(name), text };
    }
    return undefined;
  }

  /**
   * What `memory_read` answers: the memories in a comma list, or the indexes for an empty one.
   * `used` names those that were read. Refuses when none of the list can be read.
   */
  read(list: string, options: LookupOptions = {}): { text: string; used: string[] } {
    const references = new Set(list.split(",").flatMap((each) => each.trim() || []));
    if (references.size === 0) return { text: this.#formatIndexes(options.scope), used: [] };

    const found: FoundMemory[] = [];
    const faults: string[] = [];
    for (const reference of references) {
      if (this.isMuted(this.#resolve(reference, options.scope).name)) {
        faults.push(`The memory ${reference} is muted for this session.`);
        continue;
      }

      const memory = this.find(reference, options);
      if (memory) found.push(memory);
      else faults.push(formatNotFound(reference, options.scope));
    }
    if (found.length === 0) throw new Refusal("not_found", faults.join(" "));

    const texts = found.map((memory) => memory.text);
    const errors = faults.map((fault) => `Error: ${fault}`);
    const used = found.map((memory) => memory.name).filter((name) => name !== INDEX);
    return { text: [...texts, ...errors].join(SEPARATOR), used };
  }

  /** The memories' part of a system prompt. `preload` refers to those to include whole. */
  prompt(model: MemoryModel, preload: readonly string[] = []): MemoryPrompt {
    const source = {
      folders: this.exists() ? [this.folder("system"), this.folder("project")] : [],
      model,
      isMuted: (name: string) => this.isMuted(name),
      find: (reference: string) => this.find(reference, { model }),
    };
    return buildMemoryPrompt(source, preload);
  }

  /** Where a memory, or its overlay for a model's key, is or would be. */
  getFile(reference: string, scope: Scope, modelKey?: string): string {
    const { name } = this.#resolve(reference, scope);
    return this.folder(scope).getFile(modelKey ? `${name}.${modelKey}` : name);
  }

  /** What `memory_write` does. `model` is needed only for `currentModelOnly`. */
  async write(request: MemoryWrite, model?: MemoryModel): Promise<MemoryChange> {
    const { name } = this.#resolve(request.name, request.scope);
    const write = { ...request, name, description: toOneLine(request.description ?? "") };
    checkWrite(write);
    if (write.remove) return this.remove(name, write.scope);

    const overlayKey = write.currentModelOnly ? getModelKey(model?.id ?? "") : undefined;
    if (overlayKey === "") {
      throw new Refusal("invalid_request", "current_model_only needs a session's model.");
    }
    if (overlayKey) checkOverlayName(name, overlayKey);

    // Checked before the lock as well, since taking the lock creates the folder.
    const folder = this.folder(write.scope);
    checkBaseExists(folder, write);
    return folder.withLock(() => {
      checkBaseExists(folder, write);
      return this.#save(folder, write, overlayKey);
    });
  }

  /** Moves a memory and its overlays to the trash. Without a scope, only one scope may have it. */
  async remove(reference: string, scope?: Scope): Promise<MemoryChange> {
    const { name, folders } = this.#resolve(reference, scope);
    if (name === INDEX) {
      throw new Refusal("invalid_request", "The index cannot be removed. Remove its memories.");
    }

    const isListedIn = (folder: ScopeFolder): boolean =>
      folder.has(name) || parseIndex(folder.readIndex()).get(name)?.date !== undefined;
    const [folder, other] = folders.filter(isListedIn);
    if (!folder) throw new Refusal("not_found", formatNotFound(name, scope));
    if (other) {
      throw new Refusal("ambiguous_id", `${name} is in both scopes. Name one: project or system.`);
    }

    return folder.withLock(async () => {
      const summary = this.#moveToTrash(folder, name);
      const { notice } = await folder.editIndex((text) =>
        removeIndexLines(text, (one) => one === name),
      );
      const message = notice ? `${summary}\n${notice}` : summary;
      return { name, scope: folder.scope, path: folder.getFile(name), message };
    });
  }

  /** The name of the memory that a file is, or is an overlay of. Undefined for any other file. */
  findNameByPath(path: string): string | undefined {
    const found = this.#locate(path);
    if (!found) return undefined;

    return found.folder.isOverlay(found.name) ? findOverlayBase(found.name) : found.name;
  }

  /** Refreshes a memory's index line after a file tool wrote `path`. Returns any warning. */
  async refreshFile(path: string): Promise<string | undefined> {
    const found = this.#locate(path);
    if (!found) return undefined;

    const { folder, name } = found;
    return folder.withLock(async () => {
      if (!folder.has(name) || folder.isOverlay(name)) return undefined;

      const notices = await this.#refreshIndexLine(folder, name);
      return notices.join("\n") || undefined;
    });
  }

  async #save(
    folder: ScopeFolder,
    write: MemoryWrite,
    overlayKey: string | undefined,
  ): Promise<MemoryChange> {
    const { name, scope, content, description } = write;
    const hasNoIndexLine = name === INDEX || (folder.has(name) && folder.isOverlay(name));
    if (hasNoIndexLine && description) {
      throw new Refusal(
        "invalid_request",
        `${name} is an overlay, which has no description. Leave that out.`,
      );
    }

    const target = overlayKey ? `${name}.${overlayKey}` : name;
    const notices: string[] = [];
    if (content) {
      notices.push(...(await backUpBeforeReplacing(folder, target)));
      await folder.save(target, content);
    }
    if (!hasNoIndexLine && (!overlayKey || description)) {
      notices.push(...(await this.#refreshIndexLine(folder, name, description)));
    }

    let what = `the ${scope} memory ${name}`;
    if (!content) what = `the description of ${what}`;
    if (overlayKey) what = `the ${overlayKey} overlay of ${what}`;

    const path = folder.getFile(target);
    const message = [`Saved ${what}. Its file is ${path}`, ...notices].join("\n");
    return { name, scope, path, message };
  }

  /** Returns a sentence that says what was done. */
  #moveToTrash(folder: ScopeFolder, name: string): string {
    const names = [name, ...folder.listOverlays(name)].filter((each) => folder.has(each));
    if (names.length === 0)
      return `Removed ${name} from the ${folder.scope} index; it had no file.`;

    for (const each of names) {
      const [owner] = findOwningBundles(this.paths, folder, `${each}.md`);
      if (!owner) continue;

      throw new Refusal(
        "conflict",
        `${each} belongs to the bundle ${owner}. \`chi bundle uninstall ${owner}\` removes it.`,
        { reason: "bundle_owned" },
      );
    }

    const trash = createTrashFolder(this.paths, `memory-${name}`);
    for (const each of names) renameSync(folder.getFile(each), join(trash, `${each}.md`));
    return `Moved the ${folder.scope} memory ${name} to the trash: ${trash}`;
  }

  /** Returns what the writer should be told, if anything. */
  async #refreshIndexLine(
    folder: ScopeFolder,
    name: string,
    description?: string,
  ): Promise<string[]> {
    const bytes = statSync(folder.getFile(name)).size;
    const update = { name, description, scope: folder.scope, bytes };
    const edit = await folder.editIndex((text) => setIndexLine(text, update));

    const warning = this.#findSizeWarning(folder.scope, edit);
    return [edit.notice, warning].filter((text) => text !== undefined);
  }

  /** Only the edit that takes the index over the limit is warned of. */
  #findSizeWarning(scope: Scope, { charsBefore, charsAfter }: IndexEdit): string | undefined {
    const limit = this.options.indexWarnTokens ?? 0;
    const maxChars = limit * CHARS_PER_TOKEN;
    if (limit === 0 || charsBefore > maxChars || charsAfter <= maxChars) return undefined;

    const tokens = Math.ceil(charsAfter / CHARS_PER_TOKEN);
    return (
      `Note: the ${scope} index has grown to about ${tokens} tokens, past ` +
      `memory.index_warn_tokens (${limit}), and every request carries it. ` +
      "Shorten its long descriptions when you can; remove no memory unless the user asks."
    );
  }

  #getFolders(scope?: Scope): ScopeFolder[] {
    const scopes = scope ? [scope] : SCOPES;
    return scopes.map((each) => this.folder(each));
  }

  /** Undefined when it has nothing to show. */
  #readVisibleIndex(folder: ScopeFolder): string | undefined {
    return folder.readVisibleIndex((name) => this.isMuted(name)) || undefined;
  }

  #formatIndexes(scope: Scope | undefined): string {
    const sections = this.#getFolders(scope).map((folder) => {
      const index = this.#readVisibleIndex(folder) ?? "None yet.";
      return `${INDEX_TITLES[folder.scope]}:\n${index}`;
    });
    return sections.join("\n\n");
  }

  /** Turns a reference into a checked name and the folders to look for it in. */
  #resolve(reference: string, only: Scope | undefined): { name: string; folders: ScopeFolder[] } {
    const { name, scope = only } = parseReference(reference);
    if (only && scope !== only) {
      throw new Refusal("invalid_request", `${reference} is not in the ${only} scope.`);
    }

    checkName(name);
    const folders = this.#getFolders(scope);
    if (folders.some((folder) => folder.has(name))) return { name, folders };

    // People and models often give the file's name.
    const bareName = toMemoryName(name);
    checkName(bareName);
    return { name: bareName, folders };
  }

  /** Undefined unless the path is that of a memory or an overlay, existing or not. */
  #locate(path: string): { folder: ScopeFolder; name: string } | undefined {
    const name = basename(path, ".md");
    if (!path.endsWith(".md") || name === INDEX || findNameFault(name)) return undefined;
    if (!this.exists()) return undefined;

    const parent = getRealPath(dirname(resolve(this.dir, path)));
    const folder = this.#getFolders().find((each) => getRealPath(each.path) === parent);
    return folder && { folder, name };
  }
}

/** An overlay, or a description alone, needs a memory to belong to. */
function checkBaseExists(folder: ScopeFolder, write: MemoryWrite): void {
  const needsBase = write.currentModelOnly || !write.content;
  if (!needsBase || folder.has(write.name)) return;

  throw new Refusal(
    "not_found",
    `There is no ${write.scope} memory named ${write.name}. ` +
      "Write its content first, without current_model_only.",
  );
}

/** Copies a file to the trash if replacing it could lose something unseen. Returns what to say. */
async function backUpBeforeReplacing(folder: ScopeFolder, name: string): Promise<string[]> {
  const bytes = readBytes(folder.getFile(name));
  if (!bytes) return [];

  // The index alone holds the descriptions.
  if (name === INDEX) {
    const summary = `That replaced the list of all ${folder.scope} memories.`;
    return [`${summary} The old one is in the trash: ${await folder.copyToTrash(name)}`];
  }

  if (isUtf8(bytes)) return [];

  // Whoever wrote the new content could read only a guess at the old.
  return [formatReencodedNotice(`${name}.md`, await folder.copyToTrash(name))];
}

function formatNotFound(name: string, scope: Scope | undefined): string {
  const kind = scope ? `${scope} memory` : "memory";
  return `There is no ${kind} named ${name}. The index lists those that exist.`;
}
