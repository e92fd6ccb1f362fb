import { messageOf } from "../base/errors.ts";
import type { Scope } from "./folders.ts";
import { INDEX_HEADING } from "./index-text.ts";
import { isModelNoteName, matchesModel, parseModelNote } from "./model-note.ts";
import { type MemoryModel, parseReference } from "./names.ts";
import type { FoundMemory, ScopeFolder } from "./scope-folder.ts";

export const INDEX_TITLES: Record<Scope, string> = {
  project: "Project memories",
  system: "System memories",
};

export interface MemoryPrompt {
  /** Empty when there is nothing to say. */
  text: string;
  /** The names of the preloads that are in the text. */
  preloaded: string[];
  warnings: string[];
}

/** What a prompt is made from. */
export interface PromptSource {
  /** The system's and then the project's. Empty when no memory was ever saved. */
  folders: ScopeFolder[];
  model: MemoryModel;
  isMuted(name: string): boolean;
  find(reference: string): FoundMemory | undefined;
}

/**
 * Builds the part of the system prompt that comes from memories. What is the same in every project
 * comes first. A file that cannot be read costs the session that file and a warning, not its start.
 */
export function buildMemoryPrompt(source: PromptSource, preload: readonly string[]): MemoryPrompt {
  const builder = new PromptBuilder(source);

  if (source.folders.length > 0) builder.addIdentity();
  for (const folder of source.folders) builder.addModelNotes(folder);
  for (const folder of source.folders) builder.addIndex(folder);
  for (const reference of new Set(preload)) builder.addPreload(reference);

  return builder.finish();
}

class PromptBuilder {
  readonly #sections: string[] = [];
  readonly #warnings: string[] = [];
  readonly #preloaded = new Set<string>();
  readonly #includedPaths = new Set<string>();
  /** Model notes are left out of the indexes, whichever models they are for. */
  readonly #notePaths = new Set<string>();

  constructor(private readonly source: PromptSource) {}

  addIdentity(): void {
    if (this.source.isMuted("identity")) return;

    this.#warnOnFailure("The memory identity", () => {
      const identity = this.source.find("identity");
      if (identity) this.#includeOnce("Identity", identity.path, identity.text);
    });
  }

  addModelNotes(folder: ScopeFolder): void {
    this.#warnOnFailure(folder.path, () => {
      for (const name of folder.listNames()) {
        if (!isModelNoteName(name) || this.source.isMuted(name)) continue;
        this.#warnOnFailure(`The memory ${name}`, () => this.#addModelNote(folder, name));
      }
    });
  }

  addIndex(folder: ScopeFolder): void {
    const isHidden = (name: string): boolean =>
      this.source.isMuted(name) || this.#notePaths.has(folder.getFile(name));

    this.#warnOnFailure(`The ${folder.scope} memory index`, () => {
      const index = folder.readVisibleIndex(isHidden);
      // A heading whose memories are all gone says nothing.
      if (index === "" || index === INDEX_HEADING) return;
      this.#sections.push(`${INDEX_TITLES[folder.scope]}:\n${index}`);
    });
  }

  addPreload(reference: string): void {
    if (this.source.isMuted(parseReference(reference).name)) return;

    this.#warnOnFailure(`The memory ${reference}`, () => {
      const found = this.source.find(reference);
      if (!found) throw new Error("there is none of that name. `chi memory ls` lists them.");

      this.#includeOnce(`Memory ${found.name}`, found.path, found.text);
      this.#preloaded.add(found.name);
    });
  }

  finish(): MemoryPrompt {
    return {
      text: this.#sections.join("\n\n"),
      preloaded: [...this.#preloaded],
      warnings: this.#warnings,
    };
  }

  #addModelNote(folder: ScopeFolder, name: string): void {
    const { model } = this.source;
    const note = parseModelNote(folder.read(name, model) ?? "");
    if (!note) throw new Error("its first line must name its models, as in `models: qwen*|small`.");

    const path = folder.getFile(name);
    this.#notePaths.add(path);
    if (!matchesModel(note.patterns, model)) return;
    this.#includeOnce(`Model notes (${name})`, path, note.body);
  }

  #includeOnce(title: string, path: string, text: string): void {
    if (this.#includedPaths.has(path)) return;

    this.#includedPaths.add(path);
    if (text.trim()) this.#sections.push(`${title}:\n${text.trim()}`);
  }

  #warnOnFailure(what: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#warnings.push(`${what} was left out of the prompt: ${messageOf(error)}`);
    }
  }
}
