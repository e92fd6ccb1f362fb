import { nameGlob } from "../base/name-glob.ts";
import { type MemoryModel, modelKey } from "./names.ts";

export const isModelNote = (name: string): boolean => /^model_notes_[^.]+$/.test(name);

/** The patterns on a note's `models:` line, and the text after it. */
export function parseNote(text: string): { patterns: string[]; body: string } | undefined {
  const line = /^\s*models:(.*)/i.exec(text);
  const patterns = (line?.[1] ?? "").split("|").flatMap((pattern) => pattern.trim() || []);
  return line && patterns.length > 0
    ? { patterns, body: text.slice(line[0].length).trim() }
    : undefined;
}

export function noteApplies(patterns: string[], model: MemoryModel): boolean {
  const names = [model.id, model.id.slice(model.id.lastIndexOf("/") + 1)];
  return patterns.some((pattern) => {
    if (pattern.toLowerCase() === "small") return model.small === true;
    const glob = nameGlob(pattern);
    return names.some((name) => glob.test(name) || glob.test(modelKey(name)));
  });
}
