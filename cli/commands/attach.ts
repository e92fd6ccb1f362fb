import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { type NewSessionFlags, newSessionOptions, newSessionRequest } from "../new-session.ts";

interface Flags extends NewSessionFlags {
  attach?: string | true;
  resume?: string | true;
}

/** Commander stops looking for a misspelt command once the root has an action, and does not declare the method. */
function refuseOperands(root: Command): void {
  if (root.args.length === 0) return;
  if ("unknownCommand" in root && typeof root.unknownCommand === "function") root.unknownCommand();
  root.error(`unknown command '${root.args[0]}'`);
}

/** Makes the bare `chi` the terminal. */
export function attach(root: Command, cli: Cli): void {
  const forNew = newSessionOptions();
  const joining = [
    new Option("--attach [id]", "join a session in the terminal; with no id, pick one").conflicts(
      "resume",
    ),
    new Option("--resume [id]", "the same as --attach"),
  ];
  const given = (options: Option[]): Option | undefined =>
    options.find((option) => option.attributeName() in root.opts());
  for (const option of [...joining, ...forNew]) root.addOption(option);
  root
    .description(
      `${root.description()}\nWith no command, opens the terminal on a new session in this folder.`,
    )
    .helpCommand(true)
    .allowExcessArguments()
    .hook("preSubcommand", (_, command) => {
      const stray = given([...joining, ...forNew]);
      if (stray)
        throw usageError(
          `${stray.long} before \`${command.name()}\` is an option of the terminal only.`,
        );
    })
    .action(async (flags: Flags) => {
      refuseOperands(root);
      const id = flags.attach ?? flags.resume;
      const stray = id === undefined ? undefined : given(forNew);
      if (stray)
        throw usageError(
          `${stray.long} describes a new session, so it cannot go with --attach or --resume.`,
        );
      const target = id ?? newSessionRequest(cli, flags);
      const [chi, { openTerminal }] = await Promise.all([
        cli.connect({ sends: id === undefined }),
        import("../terminal/terminal.ts"),
      ]);
      await openTerminal(cli, chi, target);
    });
}
