// The entry point of `chi`: runs one command line, and exits with its code.
import { CommanderError } from "commander";
import { Cli } from "./cli.ts";
import { EXIT, usageError } from "./failure.ts";
import type { Env } from "./local.ts";
import { expandPrintFlag } from "./print-flag.ts";
import { createProgram } from "./program.ts";
import { explainOpenQuestion } from "./turns/open-question.ts";

async function run(args: readonly string[], env: Env): Promise<number> {
  const cli = new Cli(env);
  cli.json = asksForJson(args);

  process.on("SIGINT", () => {
    if (!cli.interrupt()) process.exit(EXIT.interrupted);
  });

  try {
    await runCommand(cli, args);
  } catch (error) {
    if (error instanceof CommanderError) reportParseError(cli, error);
    else cli.fail(error);

    if (env.CHI_DEBUG && error instanceof Error) cli.err.line(error.stack ?? "");
  }

  const writeError = await cli.out.flush();
  if (writeError) cli.fail(new Error(`Cannot write the output: ${writeError.message}`));

  await cli.err.flush();
  return cli.exitCode;
}

async function runCommand(cli: Cli, args: readonly string[]): Promise<void> {
  const program = createProgram(cli, args);

  try {
    await program.parseAsync(expandPrintFlag(program, args), { from: "user" });
  } catch (error) {
    throw await explainOpenQuestion(cli, error);
  } finally {
    await cli.close();
  }
}

/** Looks at the arguments before they are parsed, so that a mistake in them is JSON too. */
function asksForJson(args: readonly string[]): boolean {
  return args.some((word, index) => {
    const flag = word === "--format" ? `${word}=${args[index + 1]}` : word;
    return flag === "--format=json" || flag === "--format=stream-json";
  });
}

function reportParseError(cli: Cli, error: CommanderError): void {
  // Commander also throws to end the run after --help and --version.
  if (error.exitCode === 0) return;

  // A subcommand was missing, and the help has been printed.
  if (error.code === "commander.help") {
    cli.exitCode = EXIT.usage;
    return;
  }

  const mistake = error.message.replace(/^error: |\.$/g, "");
  cli.fail(usageError(`${mistake}. See \`${cli.name} --help\`.`));
}

// An open stdin or a kept-alive socket would otherwise hold the process after the command is done.
run(process.argv.slice(2), process.env).then((code) => process.exit(code));
