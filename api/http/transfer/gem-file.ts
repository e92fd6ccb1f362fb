import * as z from "zod";
import { checked } from "./arrival.ts";

/** Text, or the parts of OpenAI's format, of which the text is kept. */
const content = () =>
  z
    .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
    .nullish()
    .transform((given) => (Array.isArray(given) ? given.flatMap((part) => part.text ?? []).join("\n") : (given ?? "")));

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
    tool_calls: z.array(z.object({ id: text, name: z.string(), arguments: z.unknown().optional() })).nullish(),
    images: z.array(z.object({ file: z.string(), name: text })).nullish(),
  });
  return z.object({
    id: z.string().min(1),
    model_name: text,
    working_directory: z.string(),
    created_at: time,
    updated_at: time,
    messages: z.array(message).default([]),
    thinking: text,
    title: text,
    parent_answers: text,
    toolkit: z.unknown().optional(),
    parent_id: text,
    continues: text,
    used_memory_names: names,
    preloaded_memory_names: names,
    muted_memory_names: names,
    // The gem keeps these beside its file, and the command line adds them.
    archived: flag,
    image_files: z.record(z.string(), z.string()).default({}),
  });
}

export type GemSession = z.infer<ReturnType<typeof gemSchema>>;
export type GemMessage = GemSession["messages"][number];

/** What chi takes from one of the samagotchi gem's `sessions/ID.json` files. */
export function parseGemFile(value: unknown): GemSession {
  return checked(gemSchema(), value);
}
