// A client tool is one that the caller declares and runs. chi hands each call over as a question.
import * as z from "zod";
import { JsonObject } from "./common.ts";

const MAX_CLIENT_TOOLS = 100;

export const ClientTool = z
  .strictObject({
    // The most that every model host takes.
    name: z.string().regex(/^[A-Za-z0-9_-]{1,64}$/, "Use 1 to 64 letters, digits, _ and -"),
    description: z.string().describe("Tells the model what it does, and when to call it."),
    parameters: JsonObject.optional().describe(
      "A JSON Schema of type `object`, which a call's arguments must meet.",
    ),
  })
  .meta({ id: "ClientTool" });
export type ClientTool = z.infer<typeof ClientTool>;

export const ClientTools = z
  .array(ClientTool)
  .max(MAX_CLIENT_TOOLS)
  .describe("Tools that the caller runs. A call is a question of the kind `tool_call`.");

export const ClientToolCall = z.object({ name: z.string(), arguments: JsonObject }).meta({
  id: "ClientToolCall",
  description: "The call that a `tool_call` asks for. Its arguments meet the tool's schema.",
});
export type ClientToolCall = z.infer<typeof ClientToolCall>;
