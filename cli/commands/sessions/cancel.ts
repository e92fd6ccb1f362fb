import type { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { sessionAction } from "./action.ts";

export function cancel(cli: Cli): Command {
  return sessionAction<{ turn?: string }>(cli, {
    name: "cancel",
    description: "cancel the running turn; the queue goes on",
    examples: ["chi sessions cancel 3f6c", "chi sessions cancel 3f6c --turn t_9b1f4c27a6d03e58"],
    async act(chi, id, flags) {
      const turn_id =
        flags.turn ?? (await chi.call("get", "/v1/sessions/{id}", { path: { id } })).turn_id;
      if (turn_id === undefined) return ["no turn is running", { session_id: id, turn: null }];
      const turn = await chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", {
        path: { id, turn_id },
      });
      return [`${turn.id} is ${turn.status}`, { session_id: id, turn }];
    },
  }).option("--turn <turn>", "cancel this turn instead, which may be a queued one");
}
