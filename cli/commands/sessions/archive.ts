import type { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { sessionAction } from "./action.ts";

function archiving(cli: Cli, name: string, description: string, archived: boolean): Command {
  return sessionAction(cli, {
    name,
    description,
    examples: [`chi sessions ${name} 3f6c 8c1d`],
    async act(chi, id) {
      return [
        `${name}d`,
        await chi.call("patch", "/v1/sessions/{id}", { path: { id }, body: { archived } }),
      ];
    },
  });
}

export function archive(cli: Cli): Command {
  return archiving(
    cli,
    "archive",
    "hide sessions from the list, and keep them from being pruned",
    true,
  );
}

export function unarchive(cli: Cli): Command {
  return archiving(cli, "unarchive", "bring archived sessions back to the list", false);
}
