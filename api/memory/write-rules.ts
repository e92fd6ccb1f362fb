import { Refusal } from "../contract/refusal.ts";
import type { Scope } from "./folders.ts";
import { MAX_DESCRIPTION_CHARS } from "./index-text.ts";
import { isModelNoteName, MODEL_NOTE_PREFIX, parseModelNote } from "./model-note.ts";
import { INDEX } from "./names.ts";

const MAX_MEMORY_BYTES = 1024 * 1024;

/** What `memory_write` is asked to do. */
export interface MemoryWrite {
  name: string;
  scope: Scope;
  content?: string | undefined;
  description?: string | undefined;
  /** Saves the content as the model's overlay. */
  currentModelOnly?: boolean | undefined;
  remove?: boolean | undefined;
}

/** Refuses a write that makes no sense or is too large. It reads no file. */
export function checkWrite(write: MemoryWrite): void {
  const fault = findFieldFault(write) ?? findModelNoteFault(write);
  if (fault) throw new Refusal("invalid_request", fault);

  if (Buffer.byteLength(write.content ?? "") > MAX_MEMORY_BYTES) {
    throw new Refusal(
      "too_large",
      "A memory holds at most 1 MiB. Keep the text in a file, and remember its path.",
    );
  }
}

function findFieldFault(write: MemoryWrite): string | undefined {
  const { name, content, description = "", currentModelOnly, remove } = write;

  if (remove && (content || description || currentModelOnly)) {
    return (
      "A removal takes only a name and a scope. " +
      "Leave out content, description and current_model_only."
    );
  }
  if (!remove && !content && !description) return "Give content, a description, or remove: true.";

  if (name === INDEX && (description || currentModelOnly)) {
    return (
      "`index` is the list of all memories, and has no description and no overlay. " +
      "Give your memory another name."
    );
  }
  if (currentModelOnly && !content) return "current_model_only needs the overlay's content.";

  if ([...description].length > MAX_DESCRIPTION_CHARS) {
    return (
      `A description is in every prompt, so it has at most ${MAX_DESCRIPTION_CHARS} characters. ` +
      "Move the details to the content."
    );
  }
  return undefined;
}

function findModelNoteFault({ name, content, currentModelOnly }: MemoryWrite): string | undefined {
  if (!name.startsWith(MODEL_NOTE_PREFIX) || !content || currentModelOnly) return undefined;

  if (!isModelNoteName(name)) {
    return "A model note's name has no dot. Use model_notes_ and a plain word.";
  }
  if (!parseModelNote(content)) {
    return "A model note's first line names its models, as in `models: qwen*|small`.";
  }
  return undefined;
}
