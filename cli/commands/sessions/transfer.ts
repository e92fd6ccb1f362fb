import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption } from "../../declare.ts";
import { EXIT, Failure, usageError } from "../../failure.ts";
import { decodeText, loadGemSessions, messageOf, pathsFor } from "../../local.ts";
import { readUserFile, sizeInWords } from "../../user-file.ts";

interface ExportFlags {
  format?: "json" | "markdown";
  output?: string;
}

async function runExport(cli: Cli, id: string, { format, output }: ExportFlags): Promise<void> {
  const markdown = format ? format === "markdown" : /\.(md|markdown)$/i.test(output ?? "");
  const chi = await cli.connect();
  const bytes = await chi.call("get", `/v1/sessions/{id}/${markdown ? "transcript" : "export"}`, {
    path: { id },
  });
  const { IMPORT_BYTES } = await loadGemSessions();
  if (!markdown && bytes.length > IMPORT_BYTES) {
    cli.warn(
      `It is over the ${sizeInWords(IMPORT_BYTES)} that import takes. To move it, copy the session's folder.`,
    );
  }
  if (output === undefined || output === "-")
    return cli.out.result(new TextDecoder().decode(bytes));
  try {
    // A session holds code and tool output, so its export is as private as its log.
    writeFileSync(output, bytes, { mode: 0o600 });
  } catch (error) {
    throw new Failure(`Cannot write ${output}: ${messageOf(error)}`);
  }
}

export function exportCommand(cli: Cli): Command {
  return new Command("export")
    .description("write a session as JSON, which import reads back, or as Markdown")
    .argument("<id>", "the session")
    .addOption(
      new Option("--format <format>", "default: json, or markdown for a .md file").choices([
        "json",
        "markdown",
      ]),
    )
    .option("-o, --output <file>", "write to this file, not to stdout")
    .addHelpText(
      "after",
      examples(
        "chi sessions export 3f6c -o hunt.json",
        "chi sessions export 3f6c --format markdown",
      ),
    )
    .action((id: string, flags: ExportFlags) => runExport(cli, id, flags));
}

interface ImportFlags {
  gem?: boolean;
  dir?: string;
  model?: string;
  newId?: boolean;
}

const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

async function runImport(
  cli: Cli,
  given: string[],
  { gem, dir, model, newId }: ImportFlags,
): Promise<void> {
  const gemFolder = join(pathsFor(cli.env).gemState, "sessions");
  if (!gem && given.length === 0)
    throw usageError("Name a file or a folder, `-` for stdin, or --gem.");
  if (gem && !isFolder(gemFolder))
    throw new Failure(`The gem has no sessions here: there is no ${gemFolder}.`);
  const query = {
    dir: dir === undefined ? undefined : cli.folder(dir, "--dir"),
    model,
    new_id: newId,
  };
  const { IMPORT_BYTES, sessionFilesIn, withGemFolder } = await loadGemSessions();
  const sources = gem ? [gemFolder, ...given] : given;
  const files = sources.flatMap((path) => (isFolder(path) ? sessionFilesIn(path) : [path]));
  if (files.length === 0) throw new Failure(`There is no .json file in ${sources.join(" or ")}.`);
  const chi = await cli.connect();
  const chains: Parameters<typeof withGemFolder>[2] = new Map();
  for (const file of files) {
    try {
      const body =
        file === "-"
          ? await readStdin(IMPORT_BYTES)
          : withGemFolder(file, readUserFile(file, "the session file", IMPORT_BYTES), chains);
      refuseTranscript(body);
      const imported = await chi.call("post", "/v1/import", { query, body });
      for (const warning of imported.warnings) cli.warn(`${file}: ${warning}`);
      if (cli.json) cli.out.json(imported);
      else cli.out.line(imported.session.id);
    } catch (error) {
      const { message, exitCode, fields } = cli.explain(error);
      if (
        exitCode === EXIT.interrupted ||
        ["unreachable", "unauthorized", "forbidden"].includes(fields.code ?? "")
      )
        throw error;
      // A folder can be imported again, for what is new in it or what failed before.
      if (fields.code === "conflict" && !given.includes(file))
        cli.warn(`${file}: skipped, since it is here already.`);
      else
        cli.fail(
          new Failure(message.includes(file) ? message : `${file}: ${message}`, exitCode, {
            ...fields,
            file,
          }),
        );
    }
  }
}

/** By its title line, so that it is known under any name, and on stdin. */
function refuseTranscript(bytes: Uint8Array): void {
  if (!/^\s*# /.test(decodeText(bytes.subarray(0, 64)))) return;
  throw usageError(
    "Markdown cannot be imported. Export the session as JSON: `chi sessions export ID -o FILE.json`.",
  );
}

async function readStdin(limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) throw new Failure(`The session on stdin is over ${sizeInWords(limit)}.`);
  }
  return Buffer.concat(chunks);
}

export function importCommand(cli: Cli): Command {
  return new Command("import")
    .description("add exported sessions, or the samagotchi gem's, and print their ids")
    .argument("[file...]", "files on this machine, folders of them, or - for stdin")
    .option("--gem", "import all of the gem's sessions on this machine")
    .option("--dir <dir>", "the sessions' folder, if it is at another path now")
    .option("--model <model>", "the model to go on with")
    .option("--new-id", "import a copy under a new id")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "chi sessions import hunt.json",
        "chi sessions export 3f6c | chi --remote box sessions import - --dir /srv/app",
        "chi sessions import --gem",
      ),
    )
    .action((files: string[], flags: ImportFlags) => runImport(cli, files, flags));
}
