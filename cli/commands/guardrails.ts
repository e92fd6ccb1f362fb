import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../options.ts";

interface CheckFlags {
  dir?: string;
}

/** `chi guardrails check`: explains the verdict on a shell command. */
export function guardrailsCommand(cli: Cli): Command {
  const help = examples(
    "chi guardrails check 'npm test && git push'",
    "chi guardrails check --dir /srv/app 'rm -rf build'",
  );

  const check = new Command("check")
    .description("explain the verdict on a shell command, without running it")
    .argument("<command>", "the command, quoted as one word")
    .option("--dir <dir>", "the folder that it would run in; here, by default the current one")
    .addOption(formatOption())
    .addHelpText("after", help)
    .action((command: string, flags: CheckFlags) => printVerdict(cli, command, flags));

  return new Command("guardrails")
    .description("ask what the guardrails would do")
    .addHelpText("after", help)
    .addCommand(check);
}

async function printVerdict(cli: Cli, command: string, flags: CheckFlags): Promise<void> {
  const dir = cli.resolveOptionalFolder(flags.dir, "--dir") ?? cli.currentFolder;
  const chi = await cli.connect();

  const result = await chi.call("post", "/v1/guardrails/check", { body: { command, dir } });
  if (cli.json) return cli.out.json(result);

  const { verdict, rule, reason, source, parts } = result;
  cli.out.fields({ verdict, rule, reason, source });
  if (parts.length < 2) return;

  const rows = parts.map((part) => [part.verdict, part.rule ?? "", part.text]);
  cli.out.line("");
  cli.out.table([["VERDICT", "RULE", "PART"], ...rows]);
}
