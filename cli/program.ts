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
 * The commands by name, in the order of `chi --help`. Each is wrapped in a function, so that its
 * code is not loaded until it is built.
 */
const COMMANDS: Record<string, (cli: Cli) => Command> = {
  send: (cli) => sendCommand(cli),
  answer: (cli) => answerCommand(cli),
  note: (cli) => noteCommand(cli),
  sessions: (cli) => sessionsCommand(cli),
  schedule: (cli) => scheduleCommand(cli),
  usage: (cli) => usageCommand(cli),
  folders: (cli) => foldersCommand(cli),
  serve: (cli) => serveCommand(cli),
  remote: (cli) => remoteCommand(cli),
  token: (cli) => tokenCommand(cli),
  webhook: (cli) => webhookCommand(cli),
  bootstrap: (cli) => bootstrapCommand(cli),
  models: (cli) => modelsCommand(cli),
  self: (cli) => selfCommand(cli),
  trust: (cli) => trustCommand(cli),
  guardrails: (cli) => guardrailsCommand(cli),
  memory: (cli) => memoryCommand(cli),
  bundle: (cli) => bundleCommand(cli),
  doctor: (cli) => doctorCommand(cli),
  acp: (cli) => acpCommand(cli),
  mcp: (cli) => mcpCommand(cli),
};

/**
 * Builds the tree of commands: all of them, or only the one that `args` plainly names, which saves
 * a tenth of a command's time. Parsing it throws where commander would exit the process.
 */
export function createProgram(cli: Cli, args: readonly string[] = []): Command {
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

  const createNamed = findNamedCommand(args);
  if (createNamed) root.addCommand(createNamed(cli));
  else addAllCommands(root, cli);

  applySharedSettings(root, cli);
  return root;
}

/** Finds the command that stands first, or directly after `--remote NAME`. */
function findNamedCommand(args: readonly string[]): ((cli: Cli) => Command) | undefined {
  const name = args[args[0] === "--remote" ? 2 : 0] ?? "";
  return Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
}

function addAllCommands(root: Command, cli: Cli): void {
  for (const createCommand of Object.values(COMMANDS)) root.addCommand(createCommand(cli));

  // These two read the whole tree.
  root.addCommand(completionCommand(cli));
  root.addCommand(candidatesCommand(cli), { hidden: true });

  addTerminalAction(root, cli);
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
