import { ChiError } from "chi-sdk";
import type { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { sessionAction } from "./action.ts";

export function remove(cli: Cli): Command {
  return sessionAction<{ force?: boolean }>(cli, {
    name: "delete",
    description: "delete sessions for good",
    examples: ["chi sessions delete 3f6c 8c1d", "chi sessions delete --force 3f6c"],
    async act(chi, id, { force }) {
      const path = { id };
      await chi.call("delete", "/v1/sessions/{id}", { path }).catch(async (error) => {
        if (!(force && error instanceof ChiError && error.code === "busy")) throw error;
        await chi.call("post", "/v1/sessions/{id}/stop", { path });
        await chi.call("delete", "/v1/sessions/{id}", { path });
      });
      return ["deleted", { session_id: id, deleted: true }];
    },
  }).option("--force", "stop a busy session first");
}
