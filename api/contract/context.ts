import * as z from "zod";
import { Count, openEnum } from "./common.ts";
import { Message, ToolSpec } from "./messages.ts";

const Stub = z.object({ message_id: z.string(), text: z.string() }).meta({
  id: "Stub",
  description: "What the model sees in place of a message's text, reasoning and images.",
});

/** The events that decide what the model is sent: each type's own fields. */
export const CONTEXT_EVENTS = {
  "context.prepared": { system: z.string(), tools: z.array(ToolSpec) },
  "context.rewritten": {
    reason: openEnum("Why the next request does not extend the last.", [
      "model",
      "thinking",
      "tools",
      "images",
      "stale",
      "forget",
      "compaction",
      "rollback",
      "redo",
      "folder",
      "repair",
      "host",
      "config",
    ]),
    stubs: z.array(Stub).optional(),
    summary: Message.optional().describe("Stands for the messages before `keep_from`."),
    keep_from: z
      .string()
      .optional()
      .describe("The first message that stays; with none, only the summary does."),
    before_turn: z
      .string()
      .optional()
      .describe("The conversation is again as it was before this turn."),
    redone_turn: z
      .string()
      .optional()
      .describe("The messages of this turn, which was rolled back, are at the end again."),
    used_tokens: Count.optional().describe("An estimate of the context's new size."),
  },
};
