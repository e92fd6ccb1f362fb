// The gem saves messages and no turns, so where each turn began and how it ended is read from the
// messages.
import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { Ending } from "../../contract/turns.ts";
import { newId } from "../../session/ids.ts";
import { startTurn } from "../../session/turn-events.ts";

/** The notes that the gem leaves for its model after a turn with no answer, and what each means. */
const ENDING_NOTES: ReadonlyArray<[RegExp, Ending]> = [
  [/^the previous turn was cancelled/, "canceled"],
  [/^the previous turn failed/, "failed"],
  [/^the previous turn ran out of steps/, "limit"],
  [/^the previous turn( ended with no|'s answer was refused)/, "no_answer"],
];

interface OpenTurn {
  id: string;
  lastReply?: Message;
}

/** Returns the events of a conversation, with its messages grouped into turns that have ended. */
export function inferTurns(messages: readonly Message[]): EventDraft[] {
  const events: EventDraft[] = [];
  let turn: OpenTurn | undefined;

  for (const [index, message] of messages.entries()) {
    if (turn && comesAfterTurn(message, turn)) {
      events.push(createEnding(turn));
      turn = undefined;
    }

    if (message.kind === "shell") {
      events.push(...createShellTurn(message));
    } else if (turn) {
      events.push(...addToTurn(turn, message));
      if (events.at(-1)?.type === "turn.ended") turn = undefined;
    } else if (startsTurn(message, messages[index + 1])) {
      turn = { id: newId("t") };
      events.push(...startTurn({ turn_id: turn.id, message }));
    } else {
      events.push({ type: "message.added", message });
    }
  }

  if (turn) events.push(createEnding(turn));
  return events;
}

function isPrompt({ role, kind }: Message): boolean {
  return role === "user" && !kind;
}

function isAnswer(reply: Message | undefined): reply is Message {
  return reply !== undefined && !reply.tool_calls && !reply.interrupted;
}

/** A prompt starts a turn. So does a report, a note or a reminder that the model replied to. */
function startsTurn(message: Message, next: Message | undefined): boolean {
  return isPrompt(message) || (message.role === "user" && next?.role === "assistant");
}

function comesAfterTurn(message: Message, turn: OpenTurn): boolean {
  if (message.role !== "user") return false;
  if (isPrompt(message) || message.kind === "shell") return true;

  // Only a steer keeps a turn going past its answer.
  return isAnswer(turn.lastReply) && message.kind !== "steer";
}

/** Returns a message's events. They end the turn if the message is the gem's note of its ending. */
function addToTurn(turn: OpenTurn, message: Message): EventDraft[] {
  const turn_id = turn.id;

  if (message.role === "tool") {
    const call = turn.lastReply?.tool_calls?.find(({ id }) => id === message.tool_call_id);
    const finished: EventDraft = { type: "tool.finished", turn_id, message };
    return call ? [{ type: "tool.started", turn_id, call }, finished] : [finished];
  }

  if (message.role === "assistant") turn.lastReply = message;
  const added: EventDraft = { type: "message.added", turn_id, message };

  const status = parseEndingNote(message);
  if (!status) return [added];
  return [added, { type: "turn.ended", turn_id, status, detail: message.text }];
}

function parseEndingNote({ kind, text }: Message): Ending | undefined {
  if (kind !== "turn_note") return undefined;
  return ENDING_NOTES.find(([pattern]) => pattern.test(text))?.[1];
}

function createEnding({ id: turn_id, lastReply }: OpenTurn): EventDraft {
  if (lastReply?.interrupted) return { type: "turn.ended", turn_id, status: "canceled" };

  if (isAnswer(lastReply)) {
    return { type: "turn.ended", turn_id, status: "answered", text: lastReply.text };
  }

  const detail = "The gem saved no answer to this turn.";
  return { type: "turn.ended", turn_id, status: "no_answer", detail };
}

/** A command that the user ran with `!` is a turn of its own. */
function createShellTurn(message: Message): EventDraft[] {
  const turn_id = newId("t");
  const [, command, output] = /^\$ ([^\n]*)\n(.*)$/s.exec(message.text) ?? [];
  const typed = { id: newId("m"), role: "user", text: `!${command}` };

  return [
    ...startTurn({ turn_id, is_command: true, message: typed }),
    { type: "message.added", turn_id, message },
    { type: "turn.ended", turn_id, status: "command", text: output },
  ];
}
