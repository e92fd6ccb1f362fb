import type { Chi } from "chi-sdk";
import { Command, type Option } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { loadTokens } from "../local.ts";
import { choiceOption, examples, formatOption, LocalCommand } from "../options.ts";
import { parseBaseUrl } from "../remotes/remote.ts";

const SCOPES = ["read", "send", "approve", "admin"] as const;

interface ScopeFlags {
  scope: (typeof SCOPES)[number];
}

/** `chi token` and its subcommands. They need no running server. */
export function tokenCommand(cli: Cli): Command {
  const create = new Command("create")
    .description("make a named token and print it, this once")
    .argument("<name>", "events record it as the sender")
    .addOption(scopeOption().default("send"))
    .addHelpText("after", examples("chi token create dashboard --scope read"))
    .action((name: string, flags: ScopeFlags) => createToken(cli, name, flags));

  const link = new Command("link")
    .description("print a link that signs one browser in, within ten minutes")
    .argument("[url]", "the page's address (default: from web.host and web.port)")
    .addOption(scopeOption().default("admin"))
    .addHelpText(
      "after",
      examples("chi token link", "chi token link https://box.example.com/chi --scope approve"),
    )
    .action((url: string | undefined, flags: ScopeFlags) => printSignInLink(cli, url, flags));

  const list = new Command("ls")
    .alias("list")
    .description("list the named tokens, without their secrets")
    .addOption(formatOption())
    .addHelpText("after", examples("chi token ls"))
    .action(() => listTokens(cli));

  const revoke = new Command("revoke")
    .description("end a named token at once, and close its streams")
    .argument("<name>", "its name")
    .addHelpText("after", examples("chi token revoke ci"))
    .action((name: string) => revokeToken(cli, name));

  return new LocalCommand("token")
    .description("print the server's main token, or manage named ones")
    .addHelpText(
      "after",
      examples(
        'curl -H "Authorization: Bearer $(chi token)" localhost:4567/v1/sessions',
        "chi token create ci --scope send",
      ),
    )
    .action(() => printMainToken(cli))
    .addCommand(create)
    .addCommand(link)
    .addCommand(list)
    .addCommand(revoke);
}

function scopeOption(): Option {
  return choiceOption("--scope <scope>", "what it may do; each includes those before it", SCOPES);
}

async function openTokenStore(cli: Cli) {
  return (await loadTokens()).openTokens(cli.env);
}

async function printMainToken(cli: Cli): Promise<void> {
  const tokens = await openTokenStore(cli);
  cli.out.line(tokens.main());
}

async function createToken(cli: Cli, name: string, { scope }: ScopeFlags): Promise<void> {
  const tokens = await openTokenStore(cli);
  cli.out.line(await tokens.create(name, scope));
}

async function listTokens(cli: Cli): Promise<void> {
  const tokens = await openTokenStore(cli);
  const named = tokens.list();
  if (cli.json) return cli.out.json(named);

  if (named.length === 0) cli.warn("There are no named tokens. `chi token create NAME` makes one.");
  else cli.out.table(named.map(({ name, scope, created_at }) => [name, scope, created_at]));
}

async function revokeToken(cli: Cli, name: string): Promise<void> {
  const tokens = await openTokenStore(cli);
  await tokens.revoke(name);
  cli.out.row(name, "revoked");
}

async function printSignInLink(
  cli: Cli,
  url: string | undefined,
  { scope }: ScopeFlags,
): Promise<void> {
  const chi = await cli.connect();

  const address = url ?? (await getConfiguredAddress(chi));
  const page = parseBaseUrl(address.replace(/#.*/, ""));
  if (!page) {
    throw usageError(`${address} is not the page's address. Give one such as http://box.lan:4567.`);
  }

  const { code } = await chi.call("post", "/v1/sign-in/codes", { body: { scope } });
  cli.out.line(`${page}/#code=${code}`);
}

/** Returns where this machine reaches a `chi serve` that was given no flags. */
async function getConfiguredAddress(chi: Chi): Promise<string> {
  const { settings } = await chi.call("get", "/v1/self");
  const host = settings.find(({ key }) => key === "web.host")?.value ?? "";
  const port = settings.find(({ key }) => key === "web.port")?.value;

  if (port === "0") {
    throw usageError("web.port is 0, so the port is not known. Give the page's address.");
  }

  if (host === "0.0.0.0" || host === "::") return `127.0.0.1:${port}`;
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}
