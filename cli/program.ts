import { Command, CommanderError, Option } from "commander";
import { type Cli, readVersion } from "./cli.ts";
import { acpCommand } from "./commands/acp.ts";
import { answerCommand } from "./commands/answer.ts";
import { bootstrapCommand } from "./commands/bootstrap.ts";
import { bundleCommand } from "./commands/bundle.ts";
import { candidatesCommand, completionCommand } from "./commands/completion.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { foldersCommand } from "./commands/folders.ts";
import { guardrailsCommand } from "./commands/guardrails.ts";
import { mcpCommand } from "./commands/mcp.ts";
import { memoryCommand } from "./commands/memory.ts";
import { modelsCommand } from "./commands/models.ts";
import { noteCommand } from "./commands/note.ts";
import { remoteCommand } from "./commands/remote.ts";
import { scheduleCommand } from "./commands/schedule/index.ts";
import { selfCommand } from "./commands/self.ts";
import { sendCommand } from "./commands/send.ts";
import { serveCommand } from "./commands/serve.ts";
import { sessionsCommand } from "./commands/sessions/index.ts";
import { addTerminalAction } from "./commands/terminal.ts";
import { tokenCommand } from "./commands/token.ts";
import { trustCommand } from "./commands/trust.ts";
import { usageCommand } from "./commands/usage.ts";
import { webhookCommand } from "./commands/webhook.ts";
import { usageError } from "./failure.ts";
import { examples, getCommandPath, getRemoteFlag, LocalCommand } from "./options.ts";

/**
 * The commands, in the order of `chi --help`. All of them load at every start, so a command loads
 * anything heavy with `import()` in its action.
 */
const COMMANDS: ReadonlyArray<(cli: Cli) => Command> = [
  sendCommand,
  answerCommand,
  noteCommand,
  sessionsCommand,
  scheduleCommand,
  usageCommand,
  foldersCommand,
  serveCommand,
  remoteCommand,
  tokenCommand,
  webhookCommand,
  bootstrapCommand,
  modelsCommand,
  selfCommand,
  trustCommand,
  guardrailsCommand,
  memoryCommand,
  bundleCommand,
  doctorCommand,
  acpCommand,
  mcpCommand,
  completionCommand,
];

/** Builds the tree of all commands. Parsing it throws where commander would exit the process. */
export function createProgram(cli: Cli): Command {
  const root = new Command("chi")
    .description("Runs long-lived coding-agent sessions, here or on another machine.")
    .option("-V, --version", "print the version")
    .on("option:version", () => {
      cli.out.line(readVersion());
      throw new CommanderError(0, "commander.version", "");
    })
    .hook("preAction", (_, command) => {
      cli.name = getFullName(command);
      selectMachine(cli, command);
    })
    .addHelpText(
      "after",
      examples(
        'chi -p "Run the tests and fix what fails"',
        "chi serve",
        'chi --remote box send --new --dir /srv/app -m "What changed today?" --wait',
      ),
    );

  for (const createCommand of COMMANDS) root.addCommand(createCommand(cli));
  root.addCommand(candidatesCommand(cli), { hidden: true });
  addTerminalAction(root, cli);

  applySharedSettings(root, cli);
  return root;
}

function applySharedSettings(command: Command, cli: Cli): void {
  // Each level has its own `--remote`, so that a message may itself be `--remote`.
  const remote = new Option(
    "--remote <name>",
    "act on this remote, or on a URL with the token in CHI_TOKEN (or set CHI_REMOTE)",
  );

  command
    .addOption(remote.hideHelp(isLocalOnly(command)))
    .enablePositionalOptions()
    .configureOutput({
      writeOut: (text) => cli.out.raw(text),
      writeErr: (text) => cli.err.raw(text),
      // main.ts reports the error, in text or in JSON.
      outputError() {},
    })
    .exitOverride((error) => {
      cli.name = getFullName(command);
      throw error;
    });

  for (const child of command.commands) applySharedSettings(child, cli);
}

function selectMachine(cli: Cli, command: Command): void {
  const remoteName = getRemoteFlag(command);

  if (!isLocalOnly(command)) {
    cli.selectRemote(remoteName);
  } else if (remoteName !== undefined) {
    throw usageError("This command acts on this machine only, so it takes no --remote.");
  }
}

function getFullName(command: Command): string {
  return getCommandPath(command)
    .map((step) => step.name())
    .join(" ");
}

function isLocalOnly(command: Command): boolean {
  return getCommandPath(command).some((step) => step instanceof LocalCommand);
}
