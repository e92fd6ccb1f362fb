import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { formatSize } from "../../io/output.ts";
import { saveDownload } from "../../io/streamed-file.ts";
import { loadGemSessions } from "../../local.ts";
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
  const { body } = await chi.download(ROUTES[format], {
    path: { id },
    signal: cli.catchInterrupt(),
  });

  // A session holds code and tool output, so its export is as private as its log.
  const size = output === "-" ? await cli.out.bytes(body) : await saveDownload(output, body, 0o600);

  const { IMPORT_BYTES } = await loadGemSessions();
  if (format === "json" && size > IMPORT_BYTES) {
    const limit = formatSize(IMPORT_BYTES);
    cli.warn(`It is over the ${limit} that import takes. To move it, copy the session's folder.`);
  }
}

function getFormatByName(file: string): ExportFormat {
  return /\.(md|markdown)$/i.test(file) ? "markdown" : "json";
}
