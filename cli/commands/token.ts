import type { Chi } from "chi-sdk";
import { Command, type Option } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { loadConfinedTokens, loadTokens } from "../local.ts";
import {
  choiceOption,
  collectNames,
  collectValues,
  examples,
  formatOption,
  LocalCommand,
  parseAmount,
} from "../options.ts";
import { parseBaseUrl } from "../remotes/remote.ts";

const SCOPES = ["read", "send", "approve", "admin"] as const;

interface ScopeFlags {
  scope: (typeof SCOPES)[number];
}

interface CreateFlags extends ScopeFlags {
  confined?: boolean;
  dir?: string[];
  allowHost?: string[];
  dailyCost?: number;
  allowMcp?: string[];
}

/** `chi token` and its subcommands. They need no running server. */
export function tokenCommand(cli: Cli): Command {
  const create = new Command("create")
    .description("make a named token and print it, this once")
    .argument("<name>", "events record it as the sender")
    .addOption(scopeOption().default("send"))
    .option("--confined", "it reaches only its own sessions, which are always sandboxed")
    .option("--dir <dir>", "a folder that a confined token may work in (repeatable)", collectValues)
    .option("--allow-host <glob>", "a host that its sandboxes may reach (repeatable)", collectNames)
    .option("--daily-cost <amount>", "what its sessions may spend in a day, in UTC", parseAmount)
    .option("--allow-mcp <name>", "an MCP server of the config for it (repeatable)", collectNames)
    .addHelpText(
      "after",
      examples(
        "chi token create dashboard --scope read",
        "chi token create ci --confined --dir /srv/app --allow-host '*.npmjs.org' --daily-cost 5",
      ),
    )
    .action((name: string, flags: CreateFlags) => createToken(cli, name, flags));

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

async function createToken(cli: Cli, name: string, flags: CreateFlags): Promise<void> {
  const { scope, confined, ...limits } = flags;
  if (confined) return createConfinedToken(cli, name, flags);

  if (Object.keys(limits).length > 0) {
    throw usageError("--dir, --allow-host, --daily-cost and --allow-mcp need --confined.");
  }

  const tokens = await openTokenStore(cli);
  cli.out.line(await tokens.create(name, scope));
}

async function createConfinedToken(cli: Cli, name: string, flags: CreateFlags): Promise<void> {
  const { scope, dir: dirs, allowHost: hosts = [], allowMcp: mcp_servers = [] } = flags;
  if (scope !== "send") throw usageError("A confined token has the scope send. Leave --scope out.");
  if (!dirs || dirs.includes("")) throw usageError("--confined needs a folder: give --dir DIR.");

  const confinement = { dirs, hosts, daily_cost: flags.dailyCost, mcp_servers };
  const tokens = await loadConfinedTokens();
  cli.out.line(await tokens.createConfinedToken(cli.env, name, confinement));
}

async function listTokens(cli: Cli): Promise<void> {
  const tokens = await openTokenStore(cli);
  const named = tokens.list();
  if (cli.json) return cli.out.json(named);

  if (named.length === 0) {
    return cli.warn("There are no named tokens. `chi token create NAME` makes one.");
  }

  const rows = named.map(({ name, scope, created_at, confined }) => {
    if (!confined) return [name, scope, created_at];

    const { dirs, hosts, daily_cost, mcp_servers } = confined;
    const limits = [`confined to ${dirs.join(", ")}`];
    if (hosts.length > 0) limits.push(`hosts ${hosts.join(", ")}`);
    if (daily_cost !== undefined) limits.push(`daily cost ${daily_cost}`);
    if (mcp_servers.length > 0) limits.push(`MCP servers ${mcp_servers.join(", ")}`);
    return [name, scope, created_at, limits.join("; ")];
  });
  cli.out.table(rows);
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
