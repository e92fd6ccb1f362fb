import * as z from "zod";
import { Count, JsonObject, openEnum, Real } from "./common.ts";
import { AttachedFile } from "./files.ts";

export const Image = z
  .object({
    id: z.string().describe("The SHA-256 of the stored bytes."),
    mime: z.string(),
    width: Count,
    height: Count,
    bytes: Count,
    name: z.string(),
  })
  .meta({
    id: "Image",
    example: {
      id: "9f2c".repeat(16),
      mime: "image/png",
      width: 800,
      height: 600,
      bytes: 48211,
      name: "shot.png",
    },
  });
export type Image = z.infer<typeof Image>;

export const Usage = z
  .object({
    input_tokens: Count.describe("The whole prompt, cached tokens included."),
    output_tokens: Count,
    cached_tokens: Count.describe("The part of the prompt that the host read from its cache."),
    cost: Real.optional().describe(
      "In the currency of the configured prices, where there are any.",
    ),
  })
  .meta({ id: "Usage" });
export type Usage = z.infer<typeof Usage>;

export const Timing = z
  .object({ first_token_ms: Count, total_ms: Count })
  .meta({ id: "Timing", description: "Measured from the start of the request that succeeded." });
export type Timing = z.infer<typeof Timing>;

export const ToolCall = z
  .object({
    id: z.string().describe("Unique within the session."),
    name: z.string(),
    arguments: JsonObject,
    error: z
      .string()
      .optional()
      .describe("Why the arguments could not be read. Such a call is never run."),
  })
  .meta({ id: "ToolCall" });
export type ToolCall = z.infer<typeof ToolCall>;

export const Message = z
  .object({
    id: z.string(),
    role: openEnum("Who speaks.", ["user", "assistant", "tool"]),
    kind: openEnum("Set on a user message that is not a turn's prompt.", [
      "steer",
      "note",
      "turn_note",
      "summary",
      "shell",
      "report",
      "reminder",
    ]).optional(),
    text: z.string(),
    source: z.string().optional().describe("Where a note came from, or the sender's `client_id`."),
    images: z.array(Image).optional(),
    files: z.array(AttachedFile).optional(),
    reasoning: z.string().optional(),
    tool_calls: z.array(ToolCall).optional(),
    interrupted: z
      .boolean()
      .optional()
      .describe("The model was stopped before it finished this message."),
    model: z.string().optional().describe("The model that wrote it, as `host:model`."),
    served_model: z
      .string()
      .optional()
      .describe("The model that the host says it used, where that is not the name asked for."),
    settings_hash: z
      .string()
      .optional()
      .describe("Changes with the config's settings that shape a request's prefix."),
    usage: Usage.optional(),
    timing: Timing.optional(),
    host_data: JsonObject.optional().describe(
      "Opaque data that the host wants back, such as signed thinking.",
    ),
    tool_call_id: z.string().optional(),
    tool_name: z.string().optional(),
    tool_status: openEnum("How the call ended.", [
      "ok",
      "error",
      "denied",
      "canceled",
      "unknown",
    ]).optional(),
    diff: z
      .string()
      .optional()
      .describe("What a file tool changed, as a unified diff. The model is not sent it."),
    output_id: z
      .string()
      .optional()
      .describe("Names the whole output, when `text` is a cut of it."),
  })
  .meta({ id: "Message" });
export type Message = z.infer<typeof Message>;

export const FileSighting = z
  .object({
    path: z.string().describe("Relative to the session's folder, when it is inside it."),
    version: z.string().describe("The SHA-256 of the file after the call."),
    by: openEnum("How the model came to know it.", ["read", "write", "edit"]),
    first_line: Count.optional().describe("The first line that a read showed."),
    last_line: Count.optional().describe("The last, unless the read reached the end."),
    previous_version: z.string().optional().describe("The SHA-256 before an edit."),
    moved_from: Count.optional().describe("The first line whose number an edit changed."),
  })
  .meta({ id: "FileSighting", description: "A file as a tool showed it or left it." });
export type FileSighting = z.infer<typeof FileSighting>;

export const ToolSpec = z
  .object({ name: z.string(), description: z.string(), parameters: JsonObject })
  .meta({
    id: "ToolSpec",
    description: "A tool as the model is told of it; `parameters` is a JSON Schema.",
  });
export type ToolSpec = z.infer<typeof ToolSpec>;
