// The events that begin and end a turn. Each list is written to the log as one batch.

import type { EventDraft, SessionEvent } from "../contract/events.ts";
import type { FileSighting, Message, ToolCall } from "../contract/messages.ts";
import type { Ending } from "../contract/turns.ts";
import type { TurnError } from "../contract/unattended.ts";
import { getDenials } from "./denials.ts";
import { explainEnding, getTurnError } from "./endings.ts";
import { addUsage } from "./fold.ts";
import { newId } from "./ids.ts";
import { type ActiveTurn, getWarnings, type SessionState, unreadSteers } from "./state.ts";

export type TurnInput = Omit<EventDraft<"turn.queued">, "type">;

/** How a turn ended, and what it has to show. */
export interface TurnEnding {
  status: Ending;
  text?: string;
  output?: unknown;
  detail?: string;
  /** Needed only where it is not the usual one for the status. */
  error?: TurnError;
  by?: EventDraft["by"];
  /** The model's last message, if it is not logged yet. */
  reply?: EventDraft<"message.added">;
}

/** The result of a tool call that had started when its turn was interrupted. */
export const UNKNOWN_RESULT =
  "chi was interrupted while this call ran, so its result is unknown. " +
  "Check what it did before you repeat it.";

/** Returns the ending of a turn whose budget is used up. */
export function createBudgetEnding(detail: string): TurnEnding {
  return { status: "limit", error: { code: "budget", retryable: false }, detail };
}

/** Returns the events that start a turn and log its prompt or command. */
export function startTurn({ message, ...input }: TurnInput): EventDraft[] {
  const type = input.is_command ? "command.started" : "message.added";

  return [
    { type: "turn.started", ...input, message_id: message.id },
    { type, turn_id: input.turn_id, message },
  ];
}

/** Returns the events that start a queued turn. Its receipt stays with the event that queued it. */
export function startQueuedTurn(queued: SessionEvent<"turn.queued">): EventDraft[] {
  const { type: _type, seq: _seq, at: _at, receipt: _receipt, ...input } = queued;
  return startTurn(input);
}

/** Returns the event that gives a tool call its result. */
export function toolResult(
  turn_id: string,
  call: ToolCall,
  result: Omit<Message, "id" | "role">,
  seen?: FileSighting,
): EventDraft {
  const message = {
    id: newId("m"),
    role: "tool",
    tool_call_id: call.id,
    tool_name: call.name,
    ...result,
  };
  return { type: "tool.finished", turn_id, message, seen };
}

/** Returns the event in which chi itself tells the model something about a turn. */
export function turnNote(turn_id: string, text: string): EventDraft<"message.added"> {
  return {
    type: "message.added",
    turn_id,
    message: { id: newId("m"), role: "user", kind: "turn_note", text },
  };
}

/** Returns the events that hand the model the messages that joined the running turn. */
export function readSteers(state: SessionState): EventDraft[] {
  return unreadSteers(state).map((message) => ({
    type: "message.added",
    turn_id: state.turn?.id,
    message,
  }));
}

/**
 * Returns the events that end a running turn, a queued one or a side command.
 * Whatever interrupted a running turn, the history stays valid: every tool call gets a result, and
 * every unread message enters the conversation.
 */
export function endTurn(
  state: SessionState,
  turn_id: string,
  turnEnding: TurnEnding,
): EventDraft[] {
  const { reply, ...given } = turnEnding;
  const ending = { ...given, error: getTurnError(given) };
  const { turn } = state;
  const withdrawal = withdrawQuestion(state, turn_id);
  if (turn?.id !== turn_id) return [...withdrawal, { type: "turn.ended", turn_id, ...ending }];

  const events = [...withdrawal, ...closeOpenCalls(turn)];
  if (reply) events.push(reply);

  const note = explainEnding(state, ending);
  const failedAgain = ending.status === "failed" && state.hasUnansweredNote && !reply;
  if (note && !turn.isCommand && !failedAgain) events.push(turnNote(turn_id, note));

  const usage = turn.isCommand ? undefined : addUsage(turn.usage, reply?.message.usage);
  const reports = { warnings: getWarnings(state), denied: getDenials(state), check: turn.check };
  return [
    ...events,
    ...readSteers(state),
    { type: "turn.ended", turn_id, ...ending, usage, ...reports, schedule: turn.schedule },
    ...deliverNotes(state),
  ];
}

function withdrawQuestion(state: SessionState, turn_id: string): EventDraft[] {
  const question = state.question?.question;
  if (question?.turn_id !== turn_id) return [];

  return [{ type: "question.withdrawn", turn_id, question_id: question.id }];
}

function closeOpenCalls(turn: ActiveTurn): EventDraft[] {
  return [...turn.calls.values()].map(({ call, started }) => {
    if (started) return toolResult(turn.id, call, { tool_status: "unknown", text: UNKNOWN_RESULT });

    const text = "Not run: the turn ended first.";
    return toolResult(turn.id, call, { tool_status: "canceled", text });
  });
}

/** A note that arrives during a turn belongs to no turn, and waits for this one to end. */
function deliverNotes(state: SessionState): EventDraft[] {
  return state.inbox
    .filter((entry) => entry.turn_id === undefined)
    .map(({ message }) => ({ type: "message.added", message }));
}
