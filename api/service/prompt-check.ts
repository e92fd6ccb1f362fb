import { LIMITS } from "../contract/limits.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Sender } from "../contract/sender.ts";
import { BUILT_IN_COMMANDS } from "../contract/slash-commands.ts";
import type { SendTurnRequest } from "../contract/turns.ts";
import { parseCommand } from "../session/parse-command.ts";
import { checkMayRunShell } from "../session/permissions.ts";
import { checkRoundsHaveCommand } from "./turn-limits.ts";

/** The fields of a send that mean nothing to a command. */
const MESSAGE_FIELDS = ["output_schema", "budget", "until"] as const;

/** Refuses a text of more than `limit` bytes. `what` names it in the refusal. */
export function checkSize(what: string, text: string, limit: number): void {
  if (Buffer.byteLength(text) <= limit) return;

  throw new Refusal(
    "too_large",
    `The ${what} is over the limit of ${limit} bytes. Put it in a file for the agent to read.`,
  );
}

/** Refuses what can be refused without a worker, and so before a session is created for it. */
export async function checkPrompt(request: SendTurnRequest, by: Sender): Promise<void> {
  const { prompt, commands, output_schema } = request;
  checkSize("prompt", prompt, LIMITS.prompt_bytes);

  const command = commands ? parseCommand(prompt) : undefined;
  if (command?.kind === "shell") checkMayRunShell(by);

  checkRoundsHaveCommand(request);

  const field = MESSAGE_FIELDS.find((name) => request[name] !== undefined);
  if (field && isHandledWithoutModel(request)) {
    const detail = `\`${field}\` is for a message to the model, not for a command.`;
    throw new Refusal("invalid_request", detail);
  }

  if (!output_schema) return;

  const { schemaFault } = await import("../features/context/json-schema.ts");
  const fault = schemaFault(output_schema);
  if (fault) throw new Refusal("invalid_request", `output_schema cannot be used: ${fault}.`);
}

/** Whether a prompt is `!CMD` or a built-in slash command, rather than a message to the model. */
export function isHandledWithoutModel({ prompt, commands, files }: SendTurnRequest): boolean {
  const command = commands && !files?.length ? parseCommand(prompt) : undefined;
  if (!command) return false;
  if (command.kind === "shell") return true;
  return BUILT_IN_COMMANDS.some(({ name }) => name === command.name);
}
