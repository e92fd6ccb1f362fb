import { Refusal } from "../contract/refusal.ts";
import type { Scope } from "./folders.ts";
import { DESCRIPTION_CHARS } from "./index-text.ts";
import { isModelNote, parseNote } from "./model-notes.ts";
import { INDEX } from "./names.ts";

export const MEMORY_BYTES = 1024 * 1024;

export interface MemoryWrite {
  name: string;
  scope: Scope;
  content?: string | undefined;
  description?: string | undefined;
  currentModelOnly?: boolean | undefined;
  remove?: boolean | undefined;
}

const isNote = (w: MemoryWrite): boolean =>
  w.name.startsWith("model_notes_") && !!w.content && !w.currentModelOnly;

const FAULTS: ReadonlyArray<[(w: MemoryWrite) => unknown, string]> = [
  [
    (w) => w.remove && (w.content || w.description || w.currentModelOnly),
    "A removal takes only a name and a scope. Leave out content, description and current_model_only.",
  ],
  [
    (w) => !w.remove && !w.content && !w.description,
    "Give content, a description, or remove: true.",
  ],
  [
    (w) => w.name === INDEX && (w.description || w.currentModelOnly),
    "`index` is the list of all memories, and has no description and no overlay. Give your memory another name.",
  ],
  [(w) => w.currentModelOnly && !w.content, "current_model_only needs the overlay's content."],
  [
    (w) => [...(w.description ?? "")].length > DESCRIPTION_CHARS,
    `A description is in every prompt, so it has at most ${DESCRIPTION_CHARS} characters. Move the details to the content.`,
  ],
  [
    (w) => isNote(w) && !isModelNote(w.name),
    "A model note's name has no dot. Use model_notes_ and a plain word.",
  ],
  [
    (w) => isNote(w) && !parseNote(w.content ?? ""),
    "A model note's first line names its models, as in `models: qwen*|small`.",
  ],
];

export function checkWrite(write: MemoryWrite): void {
  const fault = FAULTS.find(([applies]) => applies(write))?.[1];
  if (fault) throw new Refusal("invalid_request", fault);
  if (Buffer.byteLength(write.content ?? "") > MEMORY_BYTES) {
    throw new Refusal(
      "too_large",
      "A memory holds at most 1 MiB. Keep the text in a file, and remember its path.",
    );
  }
}
