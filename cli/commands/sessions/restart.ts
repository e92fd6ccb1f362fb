import type { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { sessionAction } from "./action.ts";

export function restart(cli: Cli): Command {
  return sessionAction<{ whenIdle?: boolean }>(cli, {
    name: "restart",
    description:
      "move sessions to a fresh worker on the installed version, if nothing would be lost",
    examples: ["chi sessions restart 3f6c", "chi sessions restart 3f6c --when-idle"],
    async act(chi, id, { whenIdle }) {
      const done = await chi.call("post", "/v1/sessions/{id}/restart", {
        path: { id },
        body: { when_idle: whenIdle },
      });
      const verb = done.deferred ? "will restart when idle" : "restarted";
      return [`${verb}, from ${done.from_version} to ${done.version}`, done];
    },
  }).option("--when-idle", "if it cannot be now, restart at the next safe moment");
}
