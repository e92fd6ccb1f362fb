// Finds slash commands, and runs the turns whose prompt is a command rather than a message.
import { findClosest } from "../base/suggest.ts";
import type { EventDraft } from "../contract/events.ts";
import type { ToolCall } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Sender } from "../contract/sender.ts";
import { TERMINAL_COMMANDS } from "../contract/slash-commands.ts";
import type { Command, LiveSession, PromptCommand } from "../engine/feature.ts";
import type { Run } from "../engine/run.ts";
import { type AdmittedCall, admitCall, createToolContext } from "../engine/tool-calls.ts";
import { newId } from "../session/ids.ts";
import { parseCommand } from "../session/parse-command.ts";
import { endTurn } from "../session/turn-events.ts";
import { cutOutput } from "../tools/cut-output.ts";

/** The sender of a command that no caller sent. */
const CHI: Sender = { token: "chi", scope: "send", parent: true };

/** A shorter name, such as /tmp or /var, is too easily near to some command's. */
const MIN_TYPO_LENGTH = 4;

export function findCommand(session: LiveSession, name: string): Command | undefined {
  const named = listCommands(session).filter((command) => command.name === name);

  // A confined token may run some of chi's commands, and no plugin's under one of their names.
  const prefersPlugin = !session.state.setup.token_limits;
  return named.find(({ fromPlugin = false }) => fromPlugin === prefersPlugin) ?? named[0];
}

/** Finds a command by its name, or by an alias that no other has. */
export function findPromptCommand(
  commands: PromptCommand[],
  name: string,
): PromptCommand | undefined {
  const aliased = commands.filter((command) => command.alias === name);
  const named = commands.find((command) => command.name === name);
  return named ?? (aliased.length === 1 ? aliased[0] : undefined);
}

/** Refuses a command that only the terminal can carry out. */
export function refuseTerminalCommand(name: string): void {
  const instead = TERMINAL_COMMANDS.get(name);
  if (instead === undefined) return;

  const cause = `/${name} works only in chi's terminal, so nothing was sent.`;
  const asText = "To send it as a message, put another word first.";
  throw new Refusal("invalid_request", `${cause} From here, ${instead}. ${asText}`);
}

/** Returns a notice if a `/name` that is no command, and so goes to the model, is close to one. */
export function getTypoWarning(
  session: LiveSession,
  name: string,
  promptCommands: PromptCommand[],
): EventDraft[] {
  if (name.length < MIN_TYPO_LENGTH) return [];

  const names = [...listCommands(session), ...promptCommands].map((command) => command.name);
  const meant = findClosest(name, names);
  if (!meant) return [];

  const cause = `/${name} is not a command, so it went to the model as a message.`;
  const text = `${cause} Did you mean /${meant}?`;
  return [{ type: "notice", code: "unknown_command", level: "warn", text }];
}

/** Runs a turn whose prompt is `!CMD`, or a slash command that takes its turn. */
export async function runCommandTurn(run: Run): Promise<void> {
  const { session, id: turnId, signal } = run;
  const by = run.turn.by ?? CHI;

  const input = session.read(session.state.turnsById.get(turnId)?.inputSeq ?? 0);
  const parsed = parseCommand("message" in input ? input.message.text : "");
  if (parsed?.kind === "shell") return runShellCommand(run, parsed.command, by);

  const command = parsed && findCommand(session, parsed.name);
  if (!command) throw new Refusal("not_found", "That command no longer exists. /help lists them.");

  const text = await command.run({ args: parsed.args, by, turnId, signal });
  run.commit(endTurn(session.state, turnId, { status: "command", text }));
}

function listCommands(session: LiveSession): Command[] {
  return session.featuresWith("commands").flatMap((feature) => feature.commands());
}

/** Runs `!CMD`, and shows the model its output. */
async function runShellCommand(run: Run, command: string, by: Sender): Promise<void> {
  const { session, id: turn_id } = run;
  const call = { id: turn_id, name: "execute", arguments: { command } };

  const { prepared, context } = await prepareShellCall(run, call, by);
  const { text, outputId } = cutOutput(await prepared.run(), context);
  for (const feature of session.featuresWith("afterShellCommand")) {
    await feature.afterShellCommand(run);
  }

  const message = {
    id: newId("m"),
    role: "user",
    kind: "shell",
    text: `$ ${command}\n${text}`,
    output_id: outputId,
  };
  const ending = run.interruption ?? { status: "command" };
  run.commit([
    { type: "message.added", turn_id, message },
    ...endTurn(session.state, turn_id, { ...ending, text }),
  ]);
}

/** A person's own command needs no approval. Another agent's is judged as the model's is. */
async function prepareShellCall(
  run: Run,
  call: ToolCall,
  by: Sender,
): Promise<Pick<AdmittedCall, "prepared" | "context">> {
  if (by.parent) {
    const admission = await admitCall(run, call);
    if (admission.kind === "rejected") throw new Refusal("forbidden", admission.result.text);
    return admission;
  }

  const tool = run.session.tools().get(call.name);
  if (!tool) throw new Error("This session cannot run commands.");

  const context = createToolContext(run, call.id, false);
  return { prepared: tool.prepare(call.arguments, context), context };
}
