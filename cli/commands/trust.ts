import type { Schemas } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../options.ts";

type ProjectTrust = Schemas["ProjectTrust"];

interface TrustFlags {
  show?: boolean;
  revoke?: boolean;
  digest?: string;
}

/** `chi trust`: lets a project's .mcp.json run, and its instructions reach outside it. */
export function trustCommand(cli: Cli): Command {
  const show = new Option("--show", "only show what it asks for");
  const revoke = new Option("--revoke", "take back all trust in it");

  return new Command("trust")
    .description("let a project start its MCP servers, and import files from outside itself")
    .argument("[dir]", "a folder of the project; here, by default the current one")
    .addOption(show.conflicts(["revoke", "digest"]))
    .addOption(revoke.conflicts("digest"))
    .option("--digest <digest>", "trust it only if it is still what --show showed")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples("chi trust --show", "chi trust", "chi --remote box trust /srv/app"),
    )
    .action((dir: string | undefined, flags: TrustFlags) => runTrust(cli, dir, flags));
}

async function runTrust(cli: Cli, given: string | undefined, flags: TrustFlags): Promise<void> {
  const dir = cli.resolveFolder(given ?? ".", "The project's folder");
  const trust = await sendRequest(cli, dir, flags);
  if (cli.json) return cli.out.json(trust);
  if (flags.revoke) return cli.out.fields({ project: trust.project, trusted: "no longer" });

  const asksForNothing = trust.mcp_servers.length === 0 && trust.outside_files.length === 0;
  if (asksForNothing) return reportNothing(cli, dir);

  cli.out.fields({
    project: trust.project,
    trusted: trust.trusted ? "yes, until what follows changes" : "no",
    digest: trust.digest,
    "MCP file": trust.mcp_file,
  });

  // A table would cut a long entry, whose end may be what matters.
  for (const { name, entry } of trust.mcp_servers) {
    cli.out.line(`\nMCP server ${JSON.stringify(name)}\n  ${entry}`);
  }
  for (const path of trust.outside_files) cli.out.line(`\nOutside file ${JSON.stringify(path)}`);
}

async function sendRequest(cli: Cli, dir: string, flags: TrustFlags): Promise<ProjectTrust> {
  const chi = await cli.connect({ hasPerson: true });

  if (flags.show) return chi.call("get", "/v1/trust", { query: { dir } });
  if (flags.revoke) return chi.call("delete", "/v1/trust", { query: { dir } });
  return chi.call("put", "/v1/trust", { body: { dir, digest: flags.digest } });
}

function reportNothing(cli: Cli, dir: string): void {
  const self = cli.formatCommand("self", "--dir", dir);
  cli.out.line(`Nothing in ${dir} needs trust. To see what is loaded there, run: ${self}`);
}
