import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption } from "../../options.ts";
import { addCommand } from "./add.ts";
import { printNextTimes } from "./format.ts";
import { runCommand } from "./run.ts";
import { listCommand, showCommand } from "./show.ts";

/** `chi schedule` and its subcommands. */
export function scheduleCommand(cli: Cli): Command {
  const enable = createSubcommand("enable")
    .description("let schedules run again, from now on")
    .action((names: string[]) => setEnabled(cli, names, true));

  const disable = createSubcommand("disable")
    .description("stop schedules from starting runs; one that has started goes on")
    .action((names: string[]) => setEnabled(cli, names, false));

  const remove = createSubcommand("rm")
    .description("delete schedules; the sessions that they started stay")
    .action((names: string[]) => removeSchedules(cli, names));

  return new Command("schedule")
    .description("run a job at set times")
    .addHelpText(
      "after",
      examples(
        'chi schedule add nightly --cron "0 3 * * *" --worktree --unattended -m "Fix the lint"',
        "chi schedule show nightly",
      ),
    )
    .addCommand(addCommand(cli))
    .addCommand(listCommand(cli))
    .addCommand(showCommand(cli))
    .addCommand(runCommand(cli))
    .addCommand(enable)
    .addCommand(disable)
    .addCommand(remove);
}

function createSubcommand(name: string): Command {
  return new Command(name)
    .argument("<name...>", "schedules, each by its name or id")
    .addOption(formatOption())
    .addHelpText("after", examples(`chi schedule ${name} nightly`));
}

async function setEnabled(cli: Cli, names: string[], enabled: boolean): Promise<void> {
  const chi = await cli.connect();

  await forEachSchedule(cli, names, async (id) => {
    const schedule = await chi.call("patch", "/v1/schedules/{id}", {
      path: { id },
      body: { enabled },
    });
    for (const warning of schedule.warnings ?? []) cli.warnOnce(warning);

    if (cli.json) cli.out.json(schedule);
    else if (enabled) printNextTimes(cli, `Enabled ${schedule.name}.`, schedule);
    else cli.out.line(`Disabled ${schedule.name}.`);
  });
}

async function removeSchedules(cli: Cli, names: string[]): Promise<void> {
  const chi = await cli.connect();

  await forEachSchedule(cli, names, async (id) => {
    await chi.call("delete", "/v1/schedules/{id}", { path: { id } });

    if (cli.json) cli.out.json({ status: "deleted", schedule: id });
    else cli.out.line(`Deleted ${id}.`);
  });
}

/** One that fails does not stop the others. */
async function forEachSchedule(
  cli: Cli,
  names: string[],
  act: (name: string) => Promise<void>,
): Promise<void> {
  for (const name of new Set(names)) await act(name).catch((error) => cli.fail(error));
}
