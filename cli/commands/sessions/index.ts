import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples } from "../../declare.ts";
import { archive, unarchive } from "./archive.ts";
import { cancel } from "./cancel.ts";
import { remove } from "./delete.ts";
import { diff } from "./diff.ts";
import { fork } from "./fork.ts";
import { list } from "./list.ts";
import { prune } from "./prune.ts";
import { restart } from "./restart.ts";
import { show } from "./show.ts";
import { stats } from "./stats.ts";
import { stop } from "./stop.ts";
import { exportCommand, importCommand } from "./transfer.ts";

const SUBCOMMANDS: ReadonlyArray<(cli: Cli) => Command> = [
  list,
  show,
  stats,
  cancel,
  stop,
  restart,
  fork,
  archive,
  unarchive,
  remove,
  prune,
  exportCommand,
  importCommand,
  diff,
];

export function sessions(cli: Cli): Command {
  const command = new Command("sessions")
    .description("list, inspect and manage sessions")
    .addHelpText(
      "after",
      examples("chi sessions list --live", "chi sessions show 3f6c", "chi sessions stop 3f6c"),
    );
  for (const make of SUBCOMMANDS) command.addCommand(make(cli));
  return command;
}
