import { copyFileSync, existsSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ownersOf } from "../bundles/records.ts";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import {
  projectFolder,
  projectKey,
  realPath,
  SCOPES,
  type Scope,
  systemFolder,
} from "./folders.ts";
import { indexLines, type LineUpdate, oneLine, withLine, withoutLines } from "./index-text.ts";
import { listFolder, type MemoryEntry } from "./listing.ts";
import {
  baseOf,
  checkName,
  INDEX,
  type MemoryModel,
  modelKey,
  nameFault,
  parseReference,
} from "./names.ts";
import { INDEX_TITLES, type MemoryPrompt, memoryPrompt } from "./prompt.ts";
import { ScopeFolder, SEPARATOR } from "./scope-folder.ts";
import { makeTrashFolder } from "./trash.ts";
import { checkWrite, type MemoryWrite } from "./write-rules.ts";

export interface MemoryOptions {
  /** Names, each hidden in both scopes. */
  muted?: readonly string[] | undefined;
  /** `memory.index_warn_tokens`; 0 or none turns the warning off. */
  indexWarnTokens?: number | undefined;
}

export interface Lookup {
  scope?: Scope | undefined;
  model?: MemoryModel | undefined;
}

export interface FoundMemory {
  name: string;
  scope: Scope;
  path: string;
  text: string;
}

export interface MemoryChange {
  name: string;
  scope: Scope;
  path: string;
  /** For the model or the user, with any warning. */
  message: string;
}

const CHARS_PER_TOKEN = 4;

/** The memories that a session in `dir` sees. Reading never creates a file or folder. */
export class Memory {
  readonly #muted: Set<string>;
  #projectKey: string | undefined;

  constructor(
    private readonly paths: Paths,
    private readonly dir: string,
    private readonly options: MemoryOptions = {},
  ) {
    this.#muted = new Set(
      options.muted?.map((each) => parseReference(each).name.replace(/\.md$/, "").toLowerCase()),
    );
  }

  exists(): boolean {
    return existsSync(systemFolder(this.paths));
  }

  folder(scope: Scope): ScopeFolder {
    if (scope === "system") return new ScopeFolder(scope, systemFolder(this.paths));
    this.#projectKey ??= projectKey(this.dir, this.paths.home);
    return new ScopeFolder(scope, projectFolder(this.paths, this.#projectKey));
  }

  /** In any case, as macOS finds files, and with its overlays. */
  isMuted(name: string): boolean {
    const lower = name.toLowerCase();
    if (this.#muted.has(lower)) return true;
    return (
      this.#muted.has(baseOf(lower) ?? "") &&
      this.#folders().some((folder) => folder.isOverlay(name))
    );
  }

  list(scope?: Scope): MemoryEntry[] {
    return this.#folders(scope).flatMap(listFolder);
  }

  /** One memory, by `name` or `scope/name`; the project's first. */
  find(reference: string, { scope, model }: Lookup = {}): FoundMemory | undefined {
    const { name, folders } = this.#resolve(reference, scope);
    for (const folder of folders) {
      const text =
        name === INDEX ? this.#visibleIndex(folder) || undefined : folder.read(name, model);
      if (text !== undefined) return { name, scope: folder.scope, path: folder.file(name), text };
    }
    return undefined;
  }

  /** What memory_read answers: the memories in a comma list, or the indexes for none. Refuses if it reads nothing. */
  read(names: string, lookup: Lookup = {}): { text: string; used: string[] } {
    const references = [...new Set(names.split(",").flatMap((each) => each.trim() || []))];
    if (references.length === 0) {
      const show = (folder: ScopeFolder): string =>
        `${INDEX_TITLES[folder.scope]}:\n${this.#visibleIndex(folder) || "None yet."}`;
      return { text: this.#folders(lookup.scope).map(show).join("\n\n"), used: [] };
    }
    const found: FoundMemory[] = [];
    const faults: string[] = [];
    for (const reference of references) {
      const muted = this.isMuted(this.#resolve(reference, lookup.scope).name);
      const memory = muted ? undefined : this.find(reference, lookup);
      if (memory) found.push(memory);
      else
        faults.push(
          muted
            ? `The memory ${reference} is muted for this session.`
            : noSuch(reference, lookup.scope),
        );
    }
    if (found.length === 0) throw new Refusal("not_found", faults.join(" "));
    const text = [
      ...found.map((memory) => memory.text),
      ...faults.map((fault) => `Error: ${fault}`),
    ].join(SEPARATOR);
    return { text, used: found.map(({ name }) => name).filter((name) => name !== INDEX) };
  }

  prompt(model: MemoryModel, preload?: readonly string[]): MemoryPrompt {
    return memoryPrompt(this, model, preload);
  }

  /** Where a memory, or its overlay for a model's key, is or would be. */
  fileOf(reference: string, scope: Scope, key?: string): string {
    const { name } = this.#resolve(reference, scope);
    return this.folder(scope).file(key ? `${name}.${key}` : name);
  }

  /** What memory_write does. `model` is needed only for `currentModelOnly`. */
  async write(request: MemoryWrite, model?: MemoryModel): Promise<MemoryChange> {
    const { scope, content, currentModelOnly } = request;
    const { name } = this.#resolve(request.name, scope);
    const description = oneLine(request.description ?? "");
    checkWrite({ ...request, name, description });
    if (request.remove) return this.remove(name, scope);
    const folder = this.folder(scope);
    const key = modelKey(model?.id ?? "");
    if (currentModelOnly && !key)
      throw new Refusal("invalid_request", "current_model_only needs a session's model.");
    const needsBase = currentModelOnly || !content;
    const checkBase = (): void => {
      if (!needsBase || folder.has(name)) return;
      const first = "Write its content first, without current_model_only.";
      throw new Refusal("not_found", `There is no ${scope} memory named ${name}. ${first}`);
    };
    checkBase();
    return folder.locked(() => {
      checkBase();
      const target = currentModelOnly ? `${name}.${key}` : name;
      const unlisted = name === INDEX || (folder.has(name) && folder.isOverlay(name));
      if (unlisted && description) {
        throw new Refusal(
          "invalid_request",
          `${name} is an overlay, which has no description. Leave that out.`,
        );
      }
      const kept = name === INDEX && folder.has(INDEX) ? this.#keepIndex(folder) : undefined;
      if (content) folder.save(target, content);
      const relist = !unlisted && (!currentModelOnly || description);
      const warning = relist ? this.#refreshLine(folder, { name, description }) : kept;
      const what = !content
        ? "the description of "
        : currentModelOnly
          ? `the ${key} overlay of `
          : "";
      const saved = `Saved ${what}the ${scope} memory ${name}. Its file is ${folder.file(target)}`;
      return {
        name,
        scope,
        path: folder.file(target),
        message: warning ? `${saved}\n${warning}` : saved,
      };
    });
  }

  /** The index alone holds the descriptions, so one that is replaced is kept. Returns a sentence that says where. */
  #keepIndex(folder: ScopeFolder): string {
    const copy = join(makeTrashFolder(this.paths, `memory-${INDEX}`), `${INDEX}.md`);
    copyFileSync(folder.file(INDEX), copy);
    return `That replaced the list of all ${folder.scope} memories. The old one is in the trash: ${copy}`;
  }

  /** Moves a memory and its overlays to the trash. Without a scope, only one of the two may have it. */
  async remove(reference: string, only?: Scope): Promise<MemoryChange> {
    const { name, folders } = this.#resolve(reference, only);
    if (name === INDEX)
      throw new Refusal("invalid_request", "The index cannot be removed. Remove its memories.");
    const [folder, other] = folders.filter(
      (each) => each.has(name) || indexLines(each.index()).get(name)?.date,
    );
    if (!folder) throw new Refusal("not_found", noSuch(name, only));
    if (other)
      throw new Refusal("ambiguous_id", `${name} is in both scopes. Name one: project or system.`);
    const { scope } = folder;
    return folder.locked(() => {
      const files = [name, ...folder.overlaysOf(name)].filter((each) => folder.has(each));
      for (const each of files) {
        const [owner] = ownersOf(this.paths, folder, `${each}.md`);
        if (!owner) continue;
        const wayOut = `\`chi bundle uninstall ${owner}\` removes it.`;
        throw new Refusal("conflict", `${each} belongs to the bundle ${owner}. ${wayOut}`, {
          reason: "bundle_owned",
        });
      }
      const trash = files.length > 0 ? makeTrashFolder(this.paths, `memory-${name}`) : "";
      for (const each of files) renameSync(folder.file(each), join(trash, `${each}.md`));
      folder.editIndex((text) => withoutLines(text, (each) => each === name));
      const moved = `Moved the ${scope} memory ${name} to the trash: ${trash}`;
      const message =
        files.length > 0 ? moved : `Removed ${name} from the ${scope} index; it had no file.`;
      return { name, scope, path: folder.file(name), message };
    });
  }

  /** The memory that a file is, or is an overlay of: for counting a plain `read` as a use. */
  nameAt(path: string): string | undefined {
    const at = this.#locate(path);
    return at?.folder.isOverlay(at.name) ? baseOf(at.name) : at?.name;
  }

  /** Call after a file tool wrote `path`, whatever it is. Refreshes a memory's index line; may return a warning. */
  async touched(path: string): Promise<string | undefined> {
    const at = this.#locate(path);
    if (!at) return undefined;
    const { folder, name } = at;
    return folder.locked(() =>
      folder.has(name) && !folder.isOverlay(name) ? this.#refreshLine(folder, { name }) : undefined,
    );
  }

  #folders(scope?: Scope): ScopeFolder[] {
    return (scope ? [scope] : SCOPES).map((each) => this.folder(each));
  }

  #visibleIndex(folder: ScopeFolder): string {
    return folder.visibleIndex((name) => this.isMuted(name));
  }

  #resolve(reference: string, only: Scope | undefined): { name: string; folders: ScopeFolder[] } {
    const { name, scope = only } = parseReference(reference);
    if (only && scope !== only)
      throw new Refusal("invalid_request", `${reference} is not in the ${only} scope.`);
    const folders = this.#folders(scope);
    checkName(name);
    // People and models often give the file's name.
    const bare = folders.some((folder) => folder.has(name))
      ? name
      : checkName(name.replace(/\.md$/, ""));
    return { name: bare, folders };
  }

  #locate(path: string): { folder: ScopeFolder; name: string } | undefined {
    const name = basename(path, ".md");
    if (!path.endsWith(".md") || name === INDEX || nameFault(name) || !this.exists())
      return undefined;
    const parent = realPath(dirname(resolve(this.dir, path)));
    const folder = this.#folders().find((each) => realPath(each.path) === parent);
    return folder && { folder, name };
  }

  /** Warns once, when this write takes the index over the limit. */
  #refreshLine(
    folder: ScopeFolder,
    line: Pick<LineUpdate, "name" | "description">,
  ): string | undefined {
    const update = { ...line, scope: folder.scope, bytes: statSync(folder.file(line.name)).size };
    const [before, after] = folder.editIndex((text) => withLine(text, update));
    const limit = this.options.indexWarnTokens ?? 0;
    if (limit === 0 || before > limit * CHARS_PER_TOKEN || after <= limit * CHARS_PER_TOKEN)
      return undefined;
    return (
      `Note: the ${folder.scope} index has grown to about ${Math.ceil(after / CHARS_PER_TOKEN)} tokens, past ` +
      `memory.index_warn_tokens (${limit}), and every request carries it. Shorten its long descriptions when you can; ` +
      "remove no memory unless the user asks."
    );
  }
}

function noSuch(name: string, scope: Scope | undefined): string {
  return `There is no ${scope ? `${scope} ` : ""}memory named ${name}. The index lists those that exist.`;
}
