// How a turn begins and ends. Each returns events that are written as one batch.
import type { Draft } from "../contract/events.ts";
import type { Message, ToolCall } from "../contract/messages.ts";
import type { Ending } from "../contract/turns.ts";
import { addUsage } from "./fold.ts";
import { newId } from "./ids.ts";
import { type SessionState, unreadSteers, warningsOf } from "./state.ts";

export type TurnInput = Omit<Draft<"turn.queued">, "type">;

export function startTurn({ message, ...input }: TurnInput): Draft[] {
  return [
    { type: "turn.started", ...input, message_id: message.id },
    {
      type: input.is_command ? "command.started" : "message.added",
      turn_id: input.turn_id,
      message,
    },
  ];
}

export interface TurnEnding {
  status: Ending;
  text?: string;
  output?: unknown;
  detail?: string;
  by?: Draft["by"];
  /** The model's last message, if it is not logged yet. */
  reply?: Draft<"message.added">;
}

/** What the model is told, in its next turn, of a turn that it did not finish. */
const TURN_NOTES: Partial<Record<Ending, string>> = {
  failed: "The last turn failed before you finished.",
  canceled: "The user cancelled the last turn. Do not go on with it unless asked.",
  stopped: "The session was stopped during the last turn.",
  limit: "The last turn reached its step limit and was not continued.",
  no_answer: "Your last reply was empty.",
  worker_gone: "The last turn was cut short by a crash.",
};

export const UNKNOWN_RESULT =
  "chi was interrupted while this call ran, so its result is unknown. Check what it did before you repeat it.";

export function toolResult(
  turn_id: string,
  call: ToolCall,
  result: Omit<Message, "id" | "role">,
): Draft {
  const message = {
    id: newId("m"),
    role: "tool",
    tool_call_id: call.id,
    tool_name: call.name,
    ...result,
  };
  return { type: "tool.finished", turn_id, message };
}

export function turnNote(turn_id: string, text: string): Draft<"message.added"> {
  return {
    type: "message.added",
    turn_id,
    message: { id: newId("m"), role: "user", kind: "turn_note", text },
  };
}

/** Hands the model the messages that joined the running turn. */
export function readSteers(state: SessionState): Draft[] {
  return unreadSteers(state).map((message) => ({
    type: "message.added",
    turn_id: state.turn?.id,
    message,
  }));
}

/**
 * Ends a running, queued or aside turn. Whatever interrupted a running one, the history stays valid:
 * every call gets a result and every unread message enters it.
 */
export function endTurn(
  state: SessionState,
  turn_id: string,
  { reply, ...ending }: TurnEnding,
): Draft[] {
  const open = state.question?.question;
  const withdrawal: Draft[] =
    open?.turn_id === turn_id
      ? [{ type: "question.withdrawn", turn_id, question_id: open.id }]
      : [];
  const { turn } = state;
  if (turn?.id !== turn_id) return [...withdrawal, { type: "turn.ended", turn_id, ...ending }];

  const results = [...turn.calls.values()].map(({ call, started }) =>
    toolResult(
      turn_id,
      call,
      started
        ? { tool_status: "unknown", text: UNKNOWN_RESULT }
        : { tool_status: "canceled", text: "Not run: the turn ended first." },
    ),
  );
  const repeated = ending.status === "failed" && state.noted && !reply;
  const note = turn.isCommand || repeated ? undefined : TURN_NOTES[ending.status];
  const usage = turn.isCommand ? undefined : addUsage(turn.usage, reply?.message.usage);
  const notes = state.inbox.filter((entry) => entry.turn_id === undefined);
  return [
    ...withdrawal,
    ...results,
    ...(reply ? [reply] : []),
    ...(note ? [turnNote(turn_id, note)] : []),
    ...readSteers(state),
    { type: "turn.ended", turn_id, ...ending, usage, warnings: warningsOf(state) },
    ...notes.map(({ message }): Draft => ({ type: "message.added", message })),
  ];
}
