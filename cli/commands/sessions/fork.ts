import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption } from "../../declare.ts";

export function fork(cli: Cli): Command {
  return new Command("fork")
    .description("copy a session's finished turns into a new session, and print its id")
    .argument("<id>", "the session")
    .option("--turn <turn>", "the last turn to copy")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples('chi send "$(chi sessions fork 3f6c)" -m "Try it without the cache" --wait'),
    )
    .action(async (id: string, { turn }: { turn?: string }) => {
      const chi = await cli.connect();
      const copy = await chi.call("post", "/v1/sessions/{id}/fork", {
        path: { id },
        body: { turn_id: turn },
      });
      if (cli.json) cli.out.json(copy);
      else cli.out.line(copy.id);
    });
}
