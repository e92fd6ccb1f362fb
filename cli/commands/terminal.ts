import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { findGivenOption } from "../options.ts";
import { printOption } from "../print-flag.ts";
import type { TerminalTarget } from "../terminal/terminal.ts";
import {
  buildSessionRequest,
  type NewSessionFlags,
  newSessionOptions,
} from "../turns/new-session.ts";

/** `--attach` and `--resume` are `true` when they are given no id. */
interface TerminalFlags extends NewSessionFlags {
  attach?: string | true;
  resume?: string | true;
}

/** Makes `chi` with no command open the terminal. */
export function addTerminalAction(root: Command, cli: Cli): void {
  const attach = new Option(
    "--attach [id]",
    "join a session in the terminal; with no id, pick one",
  );
  const resume = new Option("--resume [id]", "the same as --attach");
  const print = printOption().conflicts(["attach", "resume"]);
  const sessionOptions = newSessionOptions();

  const options = [print, attach.conflicts("resume"), resume, ...sessionOptions];
  for (const option of options) root.addOption(option);

  const help = "With no command, opens the terminal on a new session in this folder.";
  root
    .description(`${root.description()}\n${help}`)
    .helpCommand(true)
    .allowExcessArguments()
    .hook("preSubcommand", (_, command) => {
      const misplaced = findGivenOption(options, root.opts());
      if (!misplaced) return;

      throw usageError(
        `${misplaced.long} before \`${command.name()}\` is an option of the terminal only.`,
      );
    })
    .action(async (flags: TerminalFlags) => {
      refuseUnknownCommand(root);
      const target = getTarget(cli, flags, sessionOptions);

      const [chi, { openTerminal }] = await Promise.all([
        cli.connect({ needsWorker: target.kind === "new" }),
        import("../terminal/terminal.ts"),
      ]);
      await openTerminal(cli, chi, target);
    });
}

function getTarget(cli: Cli, flags: TerminalFlags, sessionOptions: Option[]): TerminalTarget {
  const id = flags.attach ?? flags.resume;
  if (id === undefined) return { kind: "new", setup: buildSessionRequest(cli, flags) };

  const sessionOption = findGivenOption(sessionOptions, flags);
  if (sessionOption) {
    throw usageError(
      `${sessionOption.long} describes a new session, so it cannot go with --attach or --resume.`,
    );
  }

  return id === true ? { kind: "pick" } : { kind: "existing", id };
}

/** Commander stops looking for a misspelt command once the root has an action. */
function refuseUnknownCommand(root: Command): void {
  if (root.args.length === 0) return;

  // This method suggests a similar name, but commander's types do not declare it.
  if ("unknownCommand" in root && typeof root.unknownCommand === "function") root.unknownCommand();
  root.error(`unknown command '${root.args[0]}'`);
}
