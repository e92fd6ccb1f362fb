import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, LocalCommand } from "../declare.ts";
import { loadTokens } from "../local.ts";

const SCOPES = ["read", "send", "approve", "admin"] as const;

export function token(cli: Cli): Command {
  const open = async () => (await loadTokens()).openTokens(cli.env);
  return new LocalCommand("token")
    .description("print the server's main token, or manage named ones")
    .addHelpText(
      "after",
      examples(
        'curl -H "Authorization: Bearer $(chi token)" localhost:4567/v1/sessions',
        "chi token create ci --scope send",
      ),
    )
    .action(async () => cli.out.line((await open()).main()))
    .addCommand(
      new Command("create")
        .description("make a named token and print it, this once")
        .argument("<name>", "events record it as the sender")
        .addOption(
          new Option("--scope <scope>", "what it may do; each includes those before it")
            .choices(SCOPES)
            .default("send"),
        )
        .addHelpText("after", examples("chi token create dashboard --scope read"))
        .action(async (name: string, { scope }: { scope: (typeof SCOPES)[number] }) => {
          cli.out.line(await (await open()).create(name, scope));
        }),
    )
    .addCommand(
      new Command("ls")
        .alias("list")
        .description("list the named tokens, without their secrets")
        .addOption(formatOption())
        .addHelpText("after", examples("chi token ls"))
        .action(async () => {
          const named = (await open()).list();
          if (cli.json) cli.out.json(named);
          else if (named.length === 0) cli.warn("There are no named tokens. `chi token create NAME` makes one.");
          else cli.out.table(named.map(({ name, scope, created_at }) => [name, scope, created_at]));
        }),
    )
    .addCommand(
      new Command("revoke")
        .description("end a named token at once, and close its streams")
        .argument("<name>", "its name")
        .addHelpText("after", examples("chi token revoke ci"))
        .action(async (name: string) => {
          await (await open()).revoke(name);
          cli.out.table([[name, "revoked"]]);
        }),
    );
}
