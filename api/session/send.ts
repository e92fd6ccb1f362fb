// What a message or a note does to a session: the events to write, or a thrown Refusal.
import type { EventDraft } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Message } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import { checkNotBusy } from "./busy.ts";
import { newId } from "./ids.ts";
import type { OrderFields } from "./orders.ts";
import { isContinueOffer, type SessionState } from "./state.ts";
import { endTurn, startTurn, type TurnInput } from "./turn-events.ts";

const MAX_INBOX_CHARACTERS = 4 * LIMITS.prompt_bytes;

/** A message for a session. */
export interface Send extends OrderFields<"send"> {
  /** Set when the prompt is a command, which either waits its turn or runs beside the turn. */
  command?: "turn" | "side";
}

/** Context for the model, which starts no turn. */
export type Note = OrderFields<"note">;

/** Returns the events by which a message starts a turn, joins the running one, or is queued. */
export function decideSend(state: SessionState, send: Send): EventDraft[] {
  const { by, receipt, delivery, command } = send;
  const message = createMessage(send);
  const input = { turn_id: newId("t"), message, by, receipt };

  if (command === "side") return [{ type: "command.started", ...input }];
  if (send.unless_busy) checkNotBusy(state, { queue: delivery === "queue" });

  const { output_schema, budget, until, until_rounds, schedule } = send;
  const newTurn: TurnInput = { ...input, output_schema, budget, until, until_rounds, schedule };
  if (command) newTurn.is_command = true;

  const { turn } = state;
  if (!turn && state.queue.length === 0) return startTurn(newTurn);
  if (!turn || turn.isCommand || needsOwnTurn(send)) return queueTurn(state, newTurn);

  // A caller's message takes the place of an answer to the offer. One of chi's own waits behind it.
  if (isContinueOffer(state.question?.question) && !send.kind) {
    const detail = "The turn reached its step limit, and a new message came instead of an answer.";
    return [...endTurn(state, turn.id, { status: "limit", detail }), ...startTurn(newTurn)];
  }

  checkInboxRoom(state, message.text);
  const steer: EventDraft<"message.queued"> = {
    type: "message.queued",
    ...input,
    turn_id: turn.id,
    message: { ...message, kind: send.kind ?? "steer" },
  };
  if (delivery === "cut") steer.cut = true;
  return [steer];
}

/** Returns the events that add a note: at once, or when the running turn has ended. */
export function decideNote(state: SessionState, note: Note): EventDraft[] {
  const { text, source, kind = "note", by, receipt } = note;
  const message = { id: newId("m"), role: "user", kind, text, source };
  if (!state.turn) return [{ type: "message.added", message, by, receipt }];

  checkInboxRoom(state, text);
  return [{ type: "message.queued", message, by, receipt }];
}

function createMessage({ prompt, kind, source, images, files }: Send): Message {
  const message: Message = { id: newId("m"), role: "user", kind, text: prompt, source };
  if (images?.length) message.images = images;
  if (files?.length) message.files = files;
  return message;
}

/** Only text and attached files can join a running turn. */
function needsOwnTurn(send: Send): boolean {
  if (send.budget || send.until) return true;

  const { delivery, command, images, output_schema } = send;
  return delivery === "queue" || Boolean(command || images?.length || output_schema);
}

function queueTurn(state: SessionState, input: TurnInput): EventDraft[] {
  if (state.queue.length >= LIMITS.queued_turns) {
    const detail = `${LIMITS.queued_turns} turns are queued. Wait for some to end, or cancel them.`;
    throw new Refusal("queue_full", detail);
  }
  return [{ type: "turn.queued", ...input }];
}

function checkInboxRoom({ inbox }: SessionState, text: string): void {
  const characters = inbox.reduce((sum, entry) => sum + entry.message.text.length, text.length);
  if (inbox.length < LIMITS.queued_turns && characters <= MAX_INBOX_CHARACTERS) return;

  const detail = "Too many messages are waiting for the running turn. Wait for it to read them.";
  throw new Refusal("queue_full", detail);
}
