import { writeFileSync } from "node:fs";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { Failure } from "../../failure.ts";
import { formatSize } from "../../io/output.ts";
import { loadGemSessions, messageOf } from "../../local.ts";
import { choiceOption, examples } from "../../options.ts";

const ROUTES = {
  json: "/v1/sessions/{id}/export",
  markdown: "/v1/sessions/{id}/transcript",
} as const;

type ExportFormat = keyof typeof ROUTES;

interface ExportFlags {
  format?: ExportFormat;
  output?: string;
}

/** `chi sessions export`: writes a session to a file or to stdout. */
export function exportCommand(cli: Cli): Command {
  const formatHelp = "default: json, or markdown for a .md file";

  return new Command("export")
    .description("write a session as JSON, which import reads back, or as Markdown")
    .argument("<id>", "the session")
    .addOption(choiceOption("--format <format>", formatHelp, Object.keys(ROUTES)))
    .option("-o, --output <file>", "write to this file, not to stdout")
    .addHelpText(
      "after",
      examples(
        "chi sessions export 3f6c -o hunt.json",
        "chi sessions export 3f6c --format markdown",
      ),
    )
    .action((id: string, flags: ExportFlags) => exportSession(cli, id, flags));
}

async function exportSession(cli: Cli, id: string, flags: ExportFlags): Promise<void> {
  const { output = "-", format = getFormatByName(output) } = flags;

  const chi = await cli.connect();
  const bytes = await chi.call("get", ROUTES[format], { path: { id } });

  const { IMPORT_BYTES } = await loadGemSessions();
  if (format === "json" && bytes.length > IMPORT_BYTES) {
    const limit = formatSize(IMPORT_BYTES);
    cli.warn(`It is over the ${limit} that import takes. To move it, copy the session's folder.`);
  }

  if (output === "-") return cli.out.result(new TextDecoder().decode(bytes));

  try {
    // A session holds code and tool output, so its export is as private as its log.
    writeFileSync(output, bytes, { mode: 0o600 });
  } catch (error) {
    throw new Failure(`Cannot write ${output}: ${messageOf(error)}`);
  }
}

function getFormatByName(file: string): ExportFormat {
  return /\.(md|markdown)$/i.test(file) ? "markdown" : "json";
}
