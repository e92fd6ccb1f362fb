import { isatty } from "node:tty";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { promptForChoice } from "../io/stdin.ts";
import { loadBootstrap } from "../local.ts";
import { choiceOption, examples, LocalCommand } from "../options.ts";

interface BootstrapFlags {
  name?: string;
  model?: string;
  api?: string;
  keyEnv?: string;
  dialect?: string;
  test: boolean;
  dryRun?: boolean;
}

const APIS = ["llama_cpp", "openai", "anthropic"];
const DIALECTS = ["standard", "fireworks"];

/** `chi bootstrap`: writes the config for a model server. */
export function bootstrapCommand(cli: Cli): Command {
  return new LocalCommand("bootstrap")
    .description("find a model server, try a tool call, and write the config")
    .argument("[url]", "HOST, HOST:PORT or a URL; by default the usual ports of this machine")
    .option("--name <name>", "what to call the host")
    .option("--model <model>", "which of its models to use")
    .addOption(choiceOption("--api <api>", "its wire format, if not found", APIS))
    .option("--key-env <variable>", "the variable that holds its API key")
    .addOption(choiceOption("--dialect <dialect>", "its variant of the anthropic format", DIALECTS))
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
    .action((address: string | undefined, flags: BootstrapFlags) => bootstrap(cli, address, flags));
}

async function bootstrap(
  cli: Cli,
  address: string | undefined,
  flags: BootstrapFlags,
): Promise<void> {
  const chooseModel = (models: readonly string[]): Promise<string> => {
    const choices = models.map((model) => ({ label: model, value: model }));
    return promptForChoice("Which model?", choices, cli.err);
  };
  const isInteractive = isatty(0) && isatty(2);

  const { runBootstrap } = await loadBootstrap();
  const { text, trial } = await runBootstrap(
    { address, ...flags },
    {
      env: cli.env,
      say: (line) => cli.err.line(line),
      choose: isInteractive ? chooseModel : undefined,
    },
  );

  if (flags.dryRun) cli.out.result(text);
  if (trial === "failed") cli.exitCode = EXIT.failed;
}
