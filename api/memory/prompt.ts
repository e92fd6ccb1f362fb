import { messageOf } from "../base/errors.ts";
import type { Scope } from "./folders.ts";
import type { Memory } from "./memory.ts";
import { isModelNote, noteApplies, parseNote } from "./model-notes.ts";
import { type MemoryModel, parseReference } from "./names.ts";
import type { ScopeFolder } from "./scope-folder.ts";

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

/** The parts of the system prompt that come from memories, with those that are the same in every project first. */
export function memoryPrompt(
  memory: Memory,
  model: MemoryModel,
  preload: readonly string[] = [],
): MemoryPrompt {
  const sections: string[] = [];
  const warnings: string[] = [];
  const preloaded: string[] = [];
  const included = new Set<string>();
  const include = (title: string, path: string, text: string): void => {
    if (!included.has(path) && text.trim()) sections.push(`${title}:\n${text.trim()}`);
    included.add(path);
  };
  /** A file that cannot be read costs the session that file, not its start. */
  const attempt = (what: string, step: () => void): void => {
    try {
      step();
    } catch (error) {
      warnings.push(`${what} was left out of the prompt: ${messageOf(error)}`);
    }
  };
  const notes = new Set<string>();
  const addNotes = (folder: ScopeFolder): void => {
    for (const name of folder
      .names()
      .filter((each) => isModelNote(each) && !memory.isMuted(each))) {
      attempt(`The memory ${name}`, () => {
        const note = parseNote(folder.read(name, model) ?? "");
        if (!note)
          throw new Error("its first line must name its models, as in `models: qwen*|small`.");
        notes.add(folder.file(name));
        if (noteApplies(note.patterns, model))
          include(`Model notes (${name})`, folder.file(name), note.body);
      });
    }
  };

  const folders = memory.exists() ? [memory.folder("system"), memory.folder("project")] : [];
  if (folders.length > 0 && !memory.isMuted("identity")) {
    attempt("The memory identity", () => {
      const identity = memory.find("identity", { model });
      if (identity) include("Identity", identity.path, identity.text);
    });
  }
  for (const folder of folders) attempt(folder.path, () => addNotes(folder));
  for (const folder of folders) {
    attempt(`The ${folder.scope} memory index`, () => {
      const index = folder.visibleIndex(
        (name) => memory.isMuted(name) || notes.has(folder.file(name)),
      );
      // A heading whose memories are all gone says nothing.
      const empty = index === "" || index === "# Memory Index";
      if (!empty) sections.push(`${INDEX_TITLES[folder.scope]}:\n${index}`);
    });
  }
  for (const reference of new Set(preload)) {
    if (memory.isMuted(parseReference(reference).name)) continue;
    attempt(`The memory ${reference}`, () => {
      const found = memory.find(reference, { model });
      if (!found) throw new Error("there is none of that name. `chi memory ls` lists them.");
      include(`Memory ${found.name}`, found.path, found.text);
      if (!preloaded.includes(found.name)) preloaded.push(found.name);
    });
  }
  return { text: sections.join("\n\n"), preloaded, warnings };
}
