import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../declare.ts";

async function check(cli: Cli, command: string, flags: { dir?: string }): Promise<void> {
  const given = flags.dir ?? (cli.remoteName === undefined ? "." : undefined);
  const dir = given === undefined ? undefined : cli.folder(given, "--dir");
  const found = await (await cli.connect()).call("post", "/v1/guardrails/check", {
    body: { command, dir },
  });
  if (cli.json) return cli.out.json(found);
  const { verdict, rule, reason, source, parts } = found;
  cli.out.fields({ verdict, rule, reason, source });
  if (parts.length < 2) return;
  cli.out.line("");
  cli.out.table([
    ["VERDICT", "RULE", "PART"],
    ...parts.map((part) => [part.verdict, part.rule ?? "", part.text]),
  ]);
}

export function guardrails(cli: Cli): Command {
  const help = examples(
    "chi guardrails check 'npm test && git push'",
    "chi guardrails check --dir /srv/app 'rm -rf build'",
  );
  return new Command("guardrails")
    .description("ask what the guardrails would do")
    .addHelpText("after", help)
    .addCommand(
      new Command("check")
        .description("explain the verdict on a shell command, without running it")
        .argument("<command>", "the command, quoted as one word")
        .option("--dir <dir>", "the folder that it would run in; here, by default the current one")
        .addOption(formatOption())
        .addHelpText("after", help)
        .action((command: string, flags: { dir?: string }) => check(cli, command, flags)),
    );
}
