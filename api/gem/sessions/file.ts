import { createHash } from "node:crypto";
import * as z from "zod";
import { uuidFrom } from "../../session/ids.ts";
import { parseFilePart } from "../../session/session-file.ts";

/** Text, or the parts of OpenAI's format, of which the text is kept. */
const content = () =>
  z
    .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
    .nullish()
    .transform((given) =>
      Array.isArray(given) ? given.flatMap((part) => part.text ?? []).join("\n") : (given ?? ""),
    );

function gemSchema() {
  const text = z.string().nullish();
  const flag = z.boolean().nullish();
  const names = z.array(z.string()).nullish();
  const time = z.iso.datetime({ offset: true }).transform((given) => new Date(given).toISOString());
  const message = z.object({
    role: z.string(),
    content: content(),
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

export type GemSession = z.infer<ReturnType<typeof gemSchema>>;
export type GemMessage = GemSession["messages"][number];

/** What chi takes from one of the samagotchi gem's `sessions/ID.json` files. */
export function parseGemFile(value: unknown): GemSession {
  return parseFilePart(gemSchema(), value);
}

/** The gem's ids are UUIDs, though it takes other names too. One name always gives the same id. */
export function idFor(name: string): string {
  const isUuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(name);
  return isUuid ? name.toLowerCase() : uuidFrom(createHash("sha256").update(name).digest("hex"));
}
