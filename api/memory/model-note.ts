// A model note is a memory that is put in the prompt of the models that its first line names.
import { nameGlob } from "../base/name-glob.ts";
import { getModelKey, type MemoryModel } from "./names.ts";

export const MODEL_NOTE_PREFIX = "model_notes_";

export interface ModelNote {
  /** From the `models:` line. */
  patterns: string[];
  /** The text after that line. */
  body: string;
}

/** A name with a dot is a note's overlay, not a note. */
export function isModelNoteName(name: string): boolean {
  return /^model_notes_[^.]+$/.test(name);
}

/** Undefined when the text does not open with a line such as `models: qwen*|small`. */
export function parseModelNote(text: string): ModelNote | undefined {
  const match = /^\s*models:(.*)/i.exec(text);
  if (!match) return undefined;

  const [line, list = ""] = match;
  const patterns = list.split("|").flatMap((pattern) => pattern.trim() || []);
  if (patterns.length === 0) return undefined;

  return { patterns, body: text.slice(line.length).trim() };
}

/** Tries each pattern on the model's id, on the id's last part, and on the keys of both. */
export function matchesModel(patterns: string[], model: MemoryModel): boolean {
  const names = [model.id, model.id.slice(model.id.lastIndexOf("/") + 1)];

  return patterns.some((pattern) => {
    if (pattern.toLowerCase() === "small") return model.small === true;

    const glob = nameGlob(pattern);
    return names.some((name) => glob.test(name) || glob.test(getModelKey(name)));
  });
}
