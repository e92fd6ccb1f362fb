import { CommanderError } from "commander";
import { Cli } from "./cli.ts";
import { EXIT, usageError } from "./failure.ts";
import type { Env } from "./local.ts";
import { program } from "./program.ts";

/** From the words themselves, so that a mistake in them is reported as JSON too. */
function asksForJson(args: readonly string[]): boolean {
  return args.some(
    (word, index) =>
      word === "--format=json" || (word === "--format" && args[index + 1] === "json"),
  );
}

function failUsage(cli: Cli, error: CommanderError): void {
  if (error.exitCode === 0) return;
  if (error.code === "commander.help") cli.exitCode = EXIT.usage;
  else
    cli.fail(
      usageError(`${error.message.replace(/^error: |\.$/g, "")}. See \`${cli.name} --help\`.`),
    );
}

/** Runs one command line and returns its exit code. */
export async function run(args: readonly string[], env: Env): Promise<number> {
  const cli = new Cli(env);
  cli.json = asksForJson(args);
  process.on("SIGINT", () => cli.interrupt() || process.exit(EXIT.interrupted));
  try {
    await program(cli)
      .parseAsync(args, { from: "user" })
      .finally(() => cli.close());
  } catch (error) {
    if (error instanceof CommanderError) failUsage(cli, error);
    else cli.fail(error);
    if (env.CHI_DEBUG && error instanceof Error) cli.err.line(error.stack ?? "");
  }
  const lost = await cli.out.flush();
  if (lost) cli.fail(new Error(`Cannot write the output: ${lost.message}`));
  await cli.err.flush();
  return cli.exitCode;
}
