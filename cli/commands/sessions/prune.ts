import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { amount, examples, formatOption, wholeNumber } from "../../declare.ts";

interface Flags {
  days?: number;
  keep?: number;
  dryRun?: boolean;
}

export function prune(cli: Cli): Command {
  return new Command("prune")
    .description("delete old sessions, but none that is live, archived or has work waiting")
    .option(
      "--days <days>",
      "delete those not updated for this long (default: session.retention_days)",
      amount,
    )
    .option(
      "--keep <count>",
      "delete all but this many (default: session.max_count)",
      wholeNumber(0),
    )
    .option("--dry-run", "only print what would be deleted")
    .addOption(formatOption())
    .addHelpText("after", examples("chi sessions prune --dry-run", "chi sessions prune --days 30"))
    .addHelpText(
      "after",
      "\nAs a flag, 0 selects every session that may be pruned. In the config, 0 turns that limit off.",
    )
    .action(async ({ days, keep, dryRun }: Flags) => {
      const chi = await cli.connect();
      const pruned = await chi.call("post", "/v1/prune", {
        body: { older_than_days: days, keep, dry_run: dryRun },
      });
      if (cli.json) cli.out.json(pruned);
      else if (pruned.ids.length === 0) cli.warn("There is nothing to prune.");
      else
        cli.out.table(
          pruned.ids.map((id) => [id, pruned.dry_run ? "would be deleted" : "deleted"]),
        );
    });
}
