// The gem saves messages and no turns, so where each began and how it ended is read from the messages.
import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { Ending } from "../../contract/turns.ts";
import { newId } from "../../session/ids.ts";
import { startTurn } from "../../session/turn-events.ts";

/** By what follows "the previous turn" in the note that the gem leaves for its model. */
const NOTED: ReadonlyArray<[RegExp, Ending]> = [
  [/^ was cancelled/, "canceled"],
  [/^ failed/, "failed"],
  [/^ ran out of steps/, "limit"],
  [/^( ended with no|'s answer was refused)/, "no_answer"],
];

function notedEnding({ kind, text }: Message): Ending | undefined {
  const said = kind === "turn_note" ? /^the previous turn(.*)/.exec(text)?.[1] : undefined;
  return NOTED.find(([pattern]) => pattern.test(said ?? ""))?.[1];
}

const isAnswer = (reply: Message | undefined): reply is Message =>
  !!reply && !reply.tool_calls && !reply.interrupted;

function endingOf(turn_id: string, reply: Message | undefined): EventDraft {
  if (reply?.interrupted) return { type: "turn.ended", turn_id, status: "canceled" };
  if (isAnswer(reply)) return { type: "turn.ended", turn_id, status: "answered", text: reply.text };
  return {
    type: "turn.ended",
    turn_id,
    status: "no_answer",
    detail: "The gem saved no answer to this turn.",
  };
}

function shellTurn(message: Message): EventDraft[] {
  const turn_id = newId("t");
  const [, command, text] = /^\$ ([^\n]*)\n(.*)$/s.exec(message.text) ?? [];
  return [
    ...startTurn({
      turn_id,
      is_command: true,
      message: { id: newId("m"), role: "user", text: `!${command}` },
    }),
    { type: "message.added", turn_id, message },
    { type: "turn.ended", turn_id, status: "command", text },
  ];
}

export function* gemTurns(messages: readonly Message[]): Generator<EventDraft> {
  let turn_id: string | undefined;
  let reply: Message | undefined;
  for (const [index, message] of messages.entries()) {
    const { role, kind } = message;
    const isPrompt = role === "user" && !kind;
    // Only a steer keeps a turn going past its answer.
    if (
      turn_id &&
      role === "user" &&
      (isPrompt || kind === "shell" || (isAnswer(reply) && kind !== "steer"))
    ) {
      yield endingOf(turn_id, reply);
      turn_id = undefined;
    }
    // A report, a note or a reminder may wake a session.
    const wakes = !turn_id && role === "user" && messages[index + 1]?.role === "assistant";
    if (kind === "shell") yield* shellTurn(message);
    else if (isPrompt || wakes) {
      [turn_id, reply] = [newId("t"), undefined];
      yield* startTurn({ turn_id, message });
    } else if (role === "tool" && turn_id) {
      const call = reply?.tool_calls?.find(({ id }) => id === message.tool_call_id);
      if (call) yield { type: "tool.started", turn_id, call };
      yield { type: "tool.finished", turn_id, message };
    } else {
      if (role === "assistant") reply = message;
      yield { type: "message.added", turn_id, message };
      const status = notedEnding(message);
      if (!turn_id || !status) continue;
      yield { type: "turn.ended", turn_id, status, detail: message.text };
      turn_id = undefined;
    }
  }
  if (turn_id) yield endingOf(turn_id, reply);
}
