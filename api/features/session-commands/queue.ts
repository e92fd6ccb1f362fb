import { Refusal } from "../../contract/refusal.ts";
import type { Command, LiveSession } from "../../engine/feature.ts";
import { describeTurn } from "../../session/outcome.ts";
import { createPreview } from "../../session/preview.ts";
import type { TurnRecord } from "../../session/state.ts";

/** With a message, /queue and /cut send it, and /continue answers an open offer: intake.ts sees to those. */
export function queueCommands(session: LiveSession): Command[] {
  const { queue } = session.state;
  const line = (turn: TurnRecord): string =>
    `${turn.id}  ${createPreview(describeTurn(session, turn).prompt)}`;
  const named = (args: string): TurnRecord[] => {
    if (args === "all") return [...queue];
    const turn = args
      ? (queue.find(({ id }) => id === args) ?? queue[Number(args) - 1])
      : queue.at(-1);
    if (!turn && args)
      throw new Refusal("not_found", "No queued turn has that number or id. /queue lists them.");
    return turn ? [turn] : [];
  };
  return [
    {
      name: "queue",
      run: () =>
        queue.map((turn, at) => `${at + 1}. ${line(turn)}`).join("\n") || "Nothing is queued.",
    },
    {
      name: "cut",
      run() {
        throw new Refusal("invalid_request", "Give the message: /cut TEXT");
      },
    },
    { name: "continue", run: () => "No turn is waiting at its step limit." },
    {
      name: "unqueue",
      async run({ args, by }) {
        const turns = named(args);
        const ending = {
          status: "canceled",
          detail: "The turn was withdrawn from the queue.",
          by,
        } as const;
        await Promise.all(turns.map((turn) => session.interrupt(turn.id, ending)));
        return turns.map((turn) => `Withdrawn: ${line(turn)}`).join("\n") || "Nothing is queued.";
      },
    },
  ];
}
