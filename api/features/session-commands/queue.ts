// The commands for turns that wait. With a message, /queue and /cut send it, and /continue answers
// an open offer. worker/take-order.ts does that, so these are what they do otherwise.
import { Refusal } from "../../contract/refusal.ts";
import type { Command, CommandCall, LiveSession } from "../../engine/feature.ts";
import { describeTurn } from "../../session/outcome.ts";
import { createPreview } from "../../session/preview.ts";
import type { TurnRecord } from "../../session/state.ts";

const EMPTY_QUEUE = "Nothing is queued.";

export function createQueueCommands(session: LiveSession): Command[] {
  return [
    { name: "queue", run: () => listQueue(session) },
    { name: "unqueue", run: (call) => withdrawTurns(session, call) },
    { name: "cut", run: refuseEmptyCut },
    { name: "continue", run: () => "No turn is waiting at its step limit." },
  ];
}

function listQueue(session: LiveSession): string {
  const { queue } = session.state;
  if (queue.length === 0) return EMPTY_QUEUE;

  return queue.map((turn, index) => `${index + 1}. ${formatTurn(session, turn)}`).join("\n");
}

async function withdrawTurns(session: LiveSession, { args, by }: CommandCall): Promise<string> {
  const turns = selectTurns(session.state.queue, args);
  if (turns.length === 0) return EMPTY_QUEUE;

  const detail = "The turn was withdrawn from the queue.";
  await Promise.all(
    turns.map(({ id }) => session.interrupt(id, { status: "canceled", detail, by })),
  );
  return turns.map((turn) => `Withdrawn: ${formatTurn(session, turn)}`).join("\n");
}

/** `selector` is a turn's id, its number in the queue, `all`, or empty for the last turn. */
function selectTurns(queue: TurnRecord[], selector: string): TurnRecord[] {
  if (selector === "all") return [...queue];
  if (selector === "") return queue.slice(-1);

  const turn = queue.find(({ id }) => id === selector) ?? queue[Number(selector) - 1];
  if (turn) return [turn];

  throw new Refusal("not_found", "No queued turn has that number or id. /queue lists them.");
}

function formatTurn(session: LiveSession, turn: TurnRecord): string {
  return `${turn.id}  ${createPreview(describeTurn(session, turn).prompt)}`;
}

function refuseEmptyCut(): never {
  throw new Refusal("invalid_request", "Give the message: /cut TEXT");
}
