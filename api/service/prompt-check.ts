import type { Sender } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { Refusal } from "../contract/refusal.ts";
import { BUILT_IN_COMMANDS } from "../contract/slash-commands.ts";
import type { SendTurnRequest } from "../contract/turns.ts";
import { parseCommand } from "../session/parse-command.ts";
import { checkMayRunShell } from "../session/permissions.ts";

export function checkSize(what: string, text: string, limit: number): void {
  if (Buffer.byteLength(text) <= limit) return;
  throw new Refusal(
    "too_large",
    `The ${what} is over the limit of ${limit} bytes. Put it in a file for the agent to read.`,
  );
}

/** What can be refused without asking a worker, and so before a session is created for it. */
export async function checkPrompt(
  { prompt, commands, output_schema }: SendTurnRequest,
  by: Sender,
): Promise<void> {
  checkSize("prompt", prompt, LIMITS.prompt_bytes);
  const command = commands ? parseCommand(prompt) : undefined;
  if (command && "shell" in command) checkMayRunShell(by);
  if (!output_schema) return;
  if (
    command &&
    ("shell" in command || BUILT_IN_COMMANDS.some(({ name }) => name === command.name))
  ) {
    throw new Refusal(
      "invalid_request",
      "`output_schema` is for a message to the model, not for a command.",
    );
  }
  const { schemaFault } = await import("../features/context/json-schema.ts");
  const fault = schemaFault(output_schema);
  if (fault) throw new Refusal("invalid_request", `output_schema cannot be used: ${fault}.`);
}
