import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption, integerParser, parseAmount } from "../../options.ts";

interface PruneFlags {
  days?: number;
  keep?: number;
  dryRun?: boolean;
}

/** `chi sessions prune`: deletes sessions by their age or their number. */
export function pruneCommand(cli: Cli): Command {
  return new Command("prune")
    .description("delete old sessions, but none that is live, archived or has work waiting")
    .option(
      "--days <days>",
      "delete those not updated for this long (default: session.retention_days)",
      parseAmount,
    )
    .option(
      "--keep <count>",
      "delete all but this many (default: session.max_count)",
      integerParser(0),
    )
    .option("--dry-run", "only print what would be deleted")
    .addOption(formatOption())
    .addHelpText("after", examples("chi sessions prune --dry-run", "chi sessions prune --days 30"))
    .addHelpText(
      "after",
      "\nAs a flag, 0 selects every session that may be pruned. " +
        "In the config, 0 turns that limit off.",
    )
    .action((flags: PruneFlags) => prune(cli, flags));
}

async function prune(cli: Cli, { days, keep, dryRun }: PruneFlags): Promise<void> {
  const chi = await cli.connect();

  const body = { older_than_days: days, keep, dry_run: dryRun };
  const pruned = await chi.call("post", "/v1/prune", { body });
  if (cli.json) return cli.out.json(pruned);

  for (const id of pruned.unsaved_work ?? []) {
    cli.warn(`${id} is kept, because its worktree holds work that is nowhere else.`);
  }
  if (pruned.ids.length === 0) return cli.warn("There is nothing to prune.");

  const state = pruned.dry_run ? "would be deleted" : "deleted";
  cli.out.table(pruned.ids.map((id) => [id, state]));
}
