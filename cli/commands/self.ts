import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { toOneLine } from "../io/escape.ts";
import { examples, formatOption } from "../options.ts";

const MAX_MODELS_SHOWN = 5;
const PROJECT_HEADINGS = { loaded: "LOADED", passed_over: "PASSED OVER" };

interface SelfFlags {
  all?: boolean;
  dir?: string;
}

/** `chi self`: shows the configuration in force. */
export function selfCommand(cli: Cli): Command {
  return new Command("self")
    .description("show the configuration in force, each host's state, and the project's set-up")
    .option("--all", "also list the settings that are at their defaults")
    .option("--dir <dir>", "the project's folder; here, by default the current one")
    .addOption(formatOption())
    .addHelpText("after", examples("chi self", "chi --remote box self --all"))
    .action((flags: SelfFlags) => printSelf(cli, flags));
}

async function printSelf(cli: Cli, flags: SelfFlags): Promise<void> {
  const dir = cli.resolveOptionalFolder(flags.dir, "--dir") ?? cli.currentFolder;
  const chi = await cli.connect();
  const report = await chi.call("get", "/v1/self", { query: { dir } });
  if (cli.json) return cli.out.json(report);

  const model = report.model ?? "none";
  cli.out.fields({
    version: report.version,
    install: report.install_dir,
    config: report.config_exists ? report.config_file : `${report.config_file} (absent)`,
    state: report.state_dir,
    model: report.model_detail ? `${model} (${report.model_detail})` : model,
    "context window": report.context_window,
  });

  printSection(cli, ["HOST", "URL", "API", "FROM", "STATE"], report.hosts.map(toHostRow));

  const settingRows = report.settings
    .filter(({ source }) => flags.all || source !== "default")
    .map(({ key, source, value }) => [key, source, value]);
  printSection(cli, ["SETTING", "FROM", "VALUE"], settingRows);

  printProjectFiles(cli, report.project_files ?? []);

  for (const warning of report.warnings) cli.warn(warning);
}

function printSection(cli: Cli, header: string[], rows: string[][]): void {
  if (rows.length === 0) return;

  cli.out.line("");
  cli.out.table([header, ...rows]);
}

/** A table would cut the paths and the reasons, which are what the reader is after. */
function printProjectFiles(cli: Cli, items: Array<Schemas["ProjectResource"]>): void {
  for (const [status, heading] of Object.entries(PROJECT_HEADINGS)) {
    const group = items.filter((item) => item.status === status);
    if (group.length > 0) cli.out.line(`\n${heading}`);

    for (const { kind, name, path, detail } of group) {
      const subject = name === undefined ? kind : `${kind} /${name}`;
      cli.out.line(`  ${toOneLine(`${subject}: ${path}${detail ? ` (${detail})` : ""}`)}`);
    }
  }
}

function toHostRow(host: Schemas["Host"]): string[] {
  const api = host.api_key_env ? `${host.api}, key in ${host.api_key_env}` : host.api;
  return [host.name, host.url ?? "", api, host.source, describeHostState(host)];
}

function describeHostState({ reachable, detail, models }: Schemas["Host"]): string {
  if (reachable === false) return `down: ${detail ?? "no answer"}`;

  const state = reachable ? "up" : "not probed";
  if (models.length === 0) return state;

  const shown = models.slice(0, MAX_MODELS_SHOWN).join(", ");
  const hidden = models.length - MAX_MODELS_SHOWN;
  return hidden > 0 ? `${state}: ${shown} and ${hidden} more` : `${state}: ${shown}`;
}
