import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError, Option } from "commander";
import { installRoot } from "../runtime/launcher.ts";
import type { Cli } from "./cli.ts";
import { attach } from "./commands/attach.ts";
import { COMMANDS } from "./commands/index.ts";
import { examples, LocalCommand, lineageOf } from "./declare.ts";
import { usageError } from "./failure.ts";

const nameOf = (command: Command): string =>
  lineageOf(command)
    .map((step) => step.name())
    .join(" ");

const isLocal = (command: Command): boolean =>
  lineageOf(command).some((step) => step instanceof LocalCommand);

/** What every command shares. Each level has its own `--remote`, so that a message may itself be `--remote`. */
function equip(command: Command, cli: Cli): void {
  command
    .addOption(
      new Option("--remote <name>", "act on this remote (or set CHI_REMOTE)").hideHelp(
        isLocal(command),
      ),
    )
    .enablePositionalOptions()
    .configureOutput({
      writeOut: (text) => cli.out.raw(text),
      writeErr: (text) => cli.err.raw(text),
      outputError() {},
    })
    .exitOverride((error) => {
      cli.name = nameOf(command);
      throw error;
    });
  for (const child of command.commands) equip(child, cli);
}

function aim(cli: Cli, command: Command): void {
  cli.name = nameOf(command);
  const named = lineageOf(command).flatMap((step) => step.opts<{ remote?: string }>().remote ?? []);
  if (!isLocal(command)) cli.remoteName = named.at(-1) ?? (cli.env.CHI_REMOTE || undefined);
  else if (named.length > 0)
    throw usageError("This command acts on this machine only, so it takes no --remote.");
}

/** The tree of all commands. */
export function program(cli: Cli): Command {
  const root = new Command("chi")
    .description("Runs long-lived coding-agent sessions, here or on another machine.")
    .option("-V, --version", "print the version")
    .on("option:version", () => {
      cli.out.line(JSON.parse(readFileSync(join(installRoot, "package.json"), "utf8")).version);
      throw new CommanderError(0, "commander.version", "");
    })
    .hook("preAction", (_, command) => aim(cli, command))
    .addHelpText(
      "after",
      examples(
        'chi send --new -m "Run the tests and fix what fails" --wait',
        "chi serve",
        'chi --remote box send --new --dir /srv/app -m "What changed today?" --wait',
      ),
    );
  for (const make of COMMANDS) {
    const command = make(cli);
    root.addCommand(command, { hidden: command.description() === "" });
  }
  attach(root, cli);
  equip(root, cli);
  return root;
}
