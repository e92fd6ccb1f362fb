// The shape of the samagotchi gem's `sessions/ID.json` files, as far as chi reads them.

import * as z from "zod";
import { sha256Hex } from "../../base/hash.ts";
import { isUuid, uuidFrom } from "../../session/ids.ts";
import { parseFilePart } from "../../session/session-file.ts";

export type GemSession = z.infer<ReturnType<typeof createSessionSchema>>;
export type GemMessage = GemSession["messages"][number];

/** Checks the JSON of a session file. It throws a `Refusal` that names what is wrong. */
export function parseGemFile(value: unknown): GemSession {
  return parseFilePart(createSessionSchema(), value);
}

/** The gem's ids are UUIDs, though it takes other names too. One name always gives the same id. */
export function toSessionId(name: string): string {
  const lowered = name.toLowerCase();
  return isUuid(lowered) ? lowered : uuidFrom(sha256Hex(name));
}

/** Is made on first use, because building a schema is slow and few commands need this one. */
function createSessionSchema() {
  const text = z.string().nullish();
  const flag = z.boolean().nullish();
  const names = z.array(z.string()).nullish();
  const time = z.iso.datetime({ offset: true }).transform((given) => new Date(given).toISOString());

  const parts = z.array(z.object({ text: z.string().optional() }));
  const content = z.union([z.string(), parts]).nullish().transform(joinTextParts);

  const message = z.object({
    role: z.string(),
    content,
    kind: text,
    source: text,
    thinking: text,
    interrupted: flag,
    turn_start: flag,
    tool_call_id: text,
    tool_calls: z
      .array(z.object({ id: text, name: z.string(), arguments: z.unknown().optional() }))
      .nullish(),
    images: z.array(z.object({ file: z.string(), name: text })).nullish(),
    image_counts: z.array(z.number()).nullish(),
  });

  const settings = z.record(z.string(), z.unknown());
  return z.object({
    id: z.string().min(1),
    model_name: text,
    model_typed: text,
    working_directory: z.string(),
    created_at: time,
    updated_at: time,
    messages: z.array(message).default([]),
    thinking: text,
    title: text,
    parent_answers: text,
    reasoning_history: text,
    llm_context: z
      .object({
        strategy: z.union([names, z.string()]),
        apply: text,
        budget_tokens: z.number().nullish(),
      })
      .nullish(),
    toolkit: z.object({ name: z.string(), add: names, remove: names }).nullish(),
    config_settings: settings.nullish(),
    bundle_settings: z.record(z.string(), settings).nullish(),
    working_set_pins: z.array(z.object({ kind: z.string(), key: z.string() })).nullish(),
    appended_prompt_files: names,
    parent_id: text,
    delegate: flag,
    continues: text,
    used_memory_names: names,
    preloaded_memory_names: names,
    muted_memory_names: names,

    // The gem keeps these beside its file, and the command line adds them.
    archived: flag,
    continued_by: text,
    recap_file: z.object({ text, title: text }).nullish().catch(undefined),
    parent_file: z.object({ parent_id: text }).nullish().catch(undefined),
    image_files: z.record(z.string(), z.string()).default({}),
  });
}

/** A message's content is text, or a list of parts in OpenAI's format, whose text is kept. */
function joinTextParts(content: string | Array<{ text?: string }> | null | undefined): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.flatMap((part) => part.text ?? []).join("\n");
}
