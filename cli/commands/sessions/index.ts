import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples } from "../../options.ts";
import { applyCommand } from "./apply.ts";
import { cpCommand } from "./cp.ts";
import { diffCommand } from "./diff.ts";
import { exportCommand } from "./export.ts";
import { importCommand } from "./import.ts";
import {
  archiveCommand,
  cancelCommand,
  deleteCommand,
  forkCommand,
  restartCommand,
  stopCommand,
  unarchiveCommand,
} from "./lifecycle.ts";
import { listCommand } from "./list.ts";
import { pruneCommand } from "./prune.ts";
import { pullCommand } from "./pull.ts";
import { showCommand, statsCommand } from "./show.ts";

/** In the order of `chi sessions --help`. */
const SUBCOMMANDS: ReadonlyArray<(cli: Cli) => Command> = [
  listCommand,
  showCommand,
  statsCommand,
  cancelCommand,
  stopCommand,
  restartCommand,
  forkCommand,
  archiveCommand,
  unarchiveCommand,
  deleteCommand,
  pruneCommand,
  exportCommand,
  importCommand,
  diffCommand,
  pullCommand,
  applyCommand,
  cpCommand,
];

/** `chi sessions` and its subcommands. */
export function sessionsCommand(cli: Cli): Command {
  const command = new Command("sessions")
    .description("list, inspect and manage sessions")
    .addHelpText(
      "after",
      examples("chi sessions list --live", "chi sessions show 3f6c", "chi sessions stop 3f6c"),
    );

  for (const createSubcommand of SUBCOMMANDS) command.addCommand(createSubcommand(cli));
  return command;
}
