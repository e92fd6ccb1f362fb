import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, LocalCommand } from "../declare.ts";
import { EXIT } from "../failure.ts";
import { loadBootstrap } from "../local.ts";

interface Flags {
  name?: string;
  model?: string;
  api?: string;
  keyEnv?: string;
  dialect?: string;
  test: boolean;
  dryRun?: boolean;
}

async function run(cli: Cli, address: string | undefined, flags: Flags): Promise<void> {
  const { runBootstrap } = await loadBootstrap();
  const choose = async (models: readonly string[]): Promise<string> =>
    (await import("../choose.ts")).choose("Which model?", models, cli.err);
  const { text, trial } = await runBootstrap(
    { address, ...flags },
    {
      env: cli.env,
      say: (line) => cli.err.line(line),
      choose: isatty(0) && isatty(2) ? choose : undefined,
    },
  );
  if (flags.dryRun) cli.out.result(text);
  if (trial === "failed") cli.exitCode = EXIT.failed;
}

export function bootstrap(cli: Cli): Command {
  return new LocalCommand("bootstrap")
    .description("find a model server, try a tool call, and write the config")
    .argument("[url]", "HOST, HOST:PORT or a URL; by default the usual ports of this machine")
    .option("--name <name>", "what to call the host")
    .option("--model <model>", "which of its models to use")
    .addOption(
      new Option("--api <api>", "its wire format, if not found").choices([
        "llama_cpp",
        "openai",
        "anthropic",
      ]),
    )
    .option("--key-env <variable>", "the variable that holds its API key")
    .addOption(
      new Option("--dialect <dialect>", "its variant of the anthropic format").choices([
        "standard",
        "fireworks",
      ]),
    )
    .option("--no-test", "do not try a tool call")
    .option("--dry-run", "print the new config instead of writing it")
    .addHelpText(
      "after",
      examples(
        "chi bootstrap",
        "chi bootstrap gpu-box:8080 --name box",
        "chi bootstrap localhost:11434 --model qwen3 --dry-run",
      ),
    )
    .action((address: string | undefined, flags: Flags) => run(cli, address, flags));
}
