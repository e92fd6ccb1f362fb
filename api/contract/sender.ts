// Who asked for something, and how a repeat of that request is known.
import * as z from "zod";

export const Sender = z
  .object({
    token: z
      .string()
      .describe("The name of the token that acted; `local` for a command on the server's machine."),
    scope: z.string(),
    parent: z.boolean().describe("It acted as another agent, not as the person."),
    confined: z.string().optional().describe("The token's id, if it is a confined token."),
  })
  .meta({ id: "Sender" });
export type Sender = z.infer<typeof Sender>;

export const Receipt = z
  .object({ key: z.string(), request: z.string() })
  .meta({ id: "Receipt", description: "Hashes of an idempotency key and of its request." });
export type Receipt = z.infer<typeof Receipt>;
