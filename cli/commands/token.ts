import type { Chi } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, LocalCommand } from "../declare.ts";
import { usageError } from "../failure.ts";
import { loadTokens } from "../local.ts";
import { baseUrlOf } from "../remote.ts";

const SCOPES = ["read", "send", "approve", "admin"] as const;

type Scope = (typeof SCOPES)[number];

const scopeOption = (standard: Scope): Option =>
  new Option("--scope <scope>", "what it may do; each includes those before it")
    .choices(SCOPES)
    .default(standard);

/** Where this machine reaches a `chi serve` that was given no flags. */
async function configuredAddress(chi: Chi): Promise<string> {
  const { settings } = await chi.call("get", "/v1/self");
  const [host = "", port] = ["web.host", "web.port"].map(
    (name) => settings.find(({ key }) => key === name)?.value,
  );
  if (port === "0")
    throw usageError("web.port is 0, so the port is not known. Give the page's address.");
  if (host === "0.0.0.0" || host === "::") return `127.0.0.1:${port}`;
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

async function printLink(cli: Cli, given: string | undefined, scope: Scope): Promise<void> {
  const chi = await cli.connectTo(undefined);
  const address = given ?? (await configuredAddress(chi));
  const page = baseUrlOf(address.replace(/#.*/, ""));
  if (!page)
    throw usageError(`${address} is not the page's address. Give one such as http://box.lan:4567.`);
  const { code } = await chi.call("post", "/v1/sign-in/codes", { body: { scope } });
  cli.out.line(`${page}/#code=${code}`);
}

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
        .addOption(scopeOption("send"))
        .addHelpText("after", examples("chi token create dashboard --scope read"))
        .action(async (name: string, { scope }: { scope: Scope }) => {
          cli.out.line(await (await open()).create(name, scope));
        }),
    )
    .addCommand(
      new Command("link")
        .description("print a link that signs one browser in, within ten minutes")
        .argument("[url]", "the page's address (default: from web.host and web.port)")
        .addOption(scopeOption("admin"))
        .addHelpText(
          "after",
          examples("chi token link", "chi token link https://box.example.com/chi --scope approve"),
        )
        .action((url: string | undefined, { scope }: { scope: Scope }) =>
          printLink(cli, url, scope),
        ),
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
          else if (named.length === 0)
            cli.warn("There are no named tokens. `chi token create NAME` makes one.");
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
