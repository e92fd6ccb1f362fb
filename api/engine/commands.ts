import { findClosest } from "../base/suggest.ts";
import type { EventDraft, Sender } from "../contract/events.ts";
import type { ToolCall } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import { newId } from "../session/ids.ts";
import { parseCommand } from "../session/parse-command.ts";
import { endTurn } from "../session/turn-events.ts";
import { cutOutput } from "../tools/cut-output.ts";
import type { Command, LiveSession } from "./feature.ts";
import type { Run } from "./run.ts";
import { type Admitted, admit, toolContext } from "./tool-calls.ts";

const commandsOf = (session: LiveSession): Command[] =>
  session.features.flatMap((each) => each.commands?.() ?? []);

export function findCommand(session: LiveSession, name: string): Command | undefined {
  return commandsOf(session).find((command) => command.name === name);
}

/** For a `/name` that is no command, and so goes to the model. Short ones, such as /tmp or /var, are too easily near. */
export function getTypoWarning(session: LiveSession, name: string): EventDraft[] {
  const names = commandsOf(session).map((command) => command.name);
  const meant = name.length > 3 ? findClosest(name, names) : undefined;
  const text = `/${name} is not a command, so it went to the model as a message. Did you mean /${meant}?`;
  return meant ? [{ type: "notice", code: "unknown_command", level: "warn", text }] : [];
}

/** chi itself, for a command that no caller sent. */
const NOBODY: Sender = { token: "chi", scope: "send", parent: true };

/** Runs a turn whose prompt is `!CMD`, or a slash command that takes its turn. */
export async function runCommandTurn(run: Run): Promise<void> {
  const { session, id: turnId, signal } = run;
  const input = session.read(session.state.turnsById.get(turnId)?.inputSeq ?? 0);
  const parsed = parseCommand("message" in input ? input.message.text : "");
  const by = run.turn.by ?? NOBODY;
  if (parsed && "shell" in parsed) return runShell(run, parsed.shell, by);
  const command = parsed && findCommand(session, parsed.name);
  if (!command) throw new Refusal("not_found", "That command no longer exists. /help lists them.");
  const text = await command.run({ args: parsed.args, by, turnId, signal });
  run.commit(endTurn(session.state, turnId, { status: "command", text }));
}

/** A person's own command needs nobody's approval. Another agent's is held to the same rules as the model's. */
async function prepareShell(
  run: Run,
  call: ToolCall,
  by: Sender,
): Promise<Pick<Admitted, "prepared" | "context">> {
  if (by.parent) {
    const admitted = await admit(run, call, false, false);
    if ("prepared" in admitted) return admitted;
    throw new Refusal("forbidden", admitted.text);
  }
  const context = toolContext(run, call.id, false);
  const prepared = run.session.tools().get(call.name)?.prepare(call.arguments, context);
  if (!prepared) throw new Error("This session cannot run commands.");
  return { prepared, context };
}

async function runShell(run: Run, command: string, by: Sender): Promise<void> {
  const { session, id: turn_id } = run;
  const call = { id: turn_id, name: "execute", arguments: { command } };
  const { prepared, context } = await prepareShell(run, call, by);
  const { text, outputId } = await cutOutput(await prepared.run(), context);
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
