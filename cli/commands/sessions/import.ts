import { statSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { Failure, isFatal, usageError } from "../../failure.ts";
import { formatSize } from "../../io/output.ts";
import { readStdinBytes } from "../../io/stdin.ts";
import { readUserFile } from "../../io/user-file.ts";
import { decodeText, loadGemSessions, pathsFor } from "../../local.ts";
import { examples, formatOption } from "../../options.ts";

interface ImportFlags {
  gem?: boolean;
  dir?: string;
  model?: string;
  newId?: boolean;
}

/** `chi sessions import`: sends session files of this machine to the chosen one. */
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
    .action((paths: string[], flags: ImportFlags) => importSessions(cli, paths, flags));
}

async function importSessions(cli: Cli, paths: string[], flags: ImportFlags): Promise<void> {
  const sources = flags.gem ? [getGemFolder(cli), ...paths] : paths;
  if (sources.length === 0) throw usageError("Name a file or a folder, `-` for stdin, or --gem.");

  const dir = cli.resolveOptionalFolder(flags.dir, "--dir");
  const query = { dir, model: flags.model, new_id: flags.newId };

  const files = await listSessionFiles(sources);
  const readSessionFile = await createSessionReader();
  const chi = await cli.connect();

  for (const file of files) {
    try {
      const body = await readSessionFile(file);
      refuseMarkdown(body);

      const imported = await chi.call("post", "/v1/import", { query, body });
      for (const warning of imported.warnings) cli.warn(`${file}: ${warning}`);

      if (cli.json) cli.out.json(imported);
      else cli.out.line(imported.session.id);
    } catch (error) {
      const failure = cli.explain(error);
      if (isFatal(failure) || failure.fields.code === "forbidden") throw error;

      // A folder can be imported again, for what is new in it or what failed before.
      const isRepeat = failure.fields.code === "conflict" && !paths.includes(file);
      if (isRepeat) cli.warn(`${file}: skipped, since it is here already.`);
      else cli.fail(withFileName(failure, file));
    }
  }
}

function getGemFolder(cli: Cli): string {
  const folder = join(pathsFor(cli.env).gemState, "sessions");
  if (isFolder(folder)) return folder;
  throw new Failure(`The gem has no sessions here: there is no ${folder}.`);
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

async function listSessionFiles(sources: string[]): Promise<string[]> {
  const { listJsonFiles } = await loadGemSessions();

  const files = sources.flatMap((path) => (isFolder(path) ? listJsonFiles(path) : [path]));
  if (files.length === 0) throw new Failure(`There is no .json file in ${sources.join(" or ")}.`);
  return files;
}

/** Returns a function that reads a file, with what the gem keeps beside it, or `-` for stdin. */
async function createSessionReader(): Promise<(file: string) => Promise<Uint8Array>> {
  const { IMPORT_BYTES, GemFolders } = await loadGemSessions();
  const gemFolders = new GemFolders();
  const tooLarge = `The session on stdin is over ${formatSize(IMPORT_BYTES)}.`;

  return async (file) => {
    if (file === "-") return readStdinBytes(IMPORT_BYTES, tooLarge);
    return gemFolders.addToFile(file, readUserFile(file, "the session file", IMPORT_BYTES));
  };
}

/** Knows a Markdown export by its title line, so under any name and on stdin. */
function refuseMarkdown(bytes: Uint8Array): void {
  const start = decodeText(bytes.subarray(0, 64));
  if (!/^\s*# /.test(start)) return;

  const advice = "Export the session as JSON: `chi sessions export ID -o FILE.json`.";
  throw usageError(`Markdown cannot be imported. ${advice}`);
}

function withFileName({ message, exitCode, fields }: Failure, file: string): Failure {
  const detail = message.includes(file) ? message : `${file}: ${message}`;
  return new Failure(detail, exitCode, { ...fields, file });
}
