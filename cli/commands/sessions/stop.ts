import type { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { sessionAction } from "./action.ts";

export function stop(cli: Cli): Command {
  return sessionAction(cli, {
    name: "stop",
    description:
      "end running and queued turns, tasks and reminders; a later send wakes the session",
    examples: ["chi sessions stop 3f6c"],
    act: async (chi, id) => [
      "stopped",
      await chi.call("post", "/v1/sessions/{id}/stop", { path: { id } }),
    ],
  });
}
