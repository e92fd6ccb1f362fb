import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../declare.ts";

function hostRow({
  name,
  url,
  api,
  source,
  api_key_env,
  reachable,
  detail,
  models,
}: Schemas["Host"]): string[] {
  const more = models.length > 5 ? ` and ${models.length - 5} more` : "";
  const serves = `${reachable ? "up" : "not probed"}${models.length > 0 ? ": " : ""}${models.slice(0, 5).join(", ")}${more}`;
  const state = reachable === false ? `down: ${detail ?? "no answer"}` : serves;
  return [name, url ?? "", api_key_env ? `${api}, key in ${api_key_env}` : api, source, state];
}

async function run(cli: Cli, { all }: { all?: boolean }): Promise<void> {
  const report = await (await cli.connect()).call("get", "/v1/self");
  if (cli.json) return cli.out.json(report);
  cli.out.fields({
    version: report.version,
    install: report.install_dir,
    config: `${report.config_file}${report.config_exists ? "" : " (absent)"}`,
    state: report.state_dir,
    model: `${report.model ?? "none"}${report.model_detail ? ` (${report.model_detail})` : ""}`,
    "context window": report.context_window,
  });
  const settings = report.settings.filter(({ source }) => all || source !== "default");
  const sections = [
    [["HOST", "URL", "API", "FROM", "STATE"], ...report.hosts.map(hostRow)],
    [
      ["SETTING", "FROM", "VALUE"],
      ...settings.map(({ key, source, value }) => [key, source, value]),
    ],
  ];
  for (const rows of sections.filter((section) => section.length > 1)) {
    cli.out.line("");
    cli.out.table(rows);
  }
  for (const warning of report.warnings) cli.warn(warning);
}

export function self(cli: Cli): Command {
  return new Command("self")
    .description("show the configuration in force, where it comes from, and each host's state")
    .option("--all", "also list the settings that are at their defaults")
    .addOption(formatOption())
    .addHelpText("after", examples("chi self", "chi --remote box self --all"))
    .action((flags: { all?: boolean }) => run(cli, flags));
}
