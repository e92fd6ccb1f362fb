import { statSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { Chi } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { isChiError, usageError } from "../../failure.ts";
import { checkUpload, readUpload, saveDownload } from "../../io/streamed-file.ts";
import { examples, formatOption } from "../../options.ts";

/** A path in a session's folder. */
interface SessionPath {
  id: string;
  path: string;
}

/** `chi sessions cp`: copies one file out of a session's folder, or into it. */
export function cpCommand(cli: Cli): Command {
  return new Command("cp")
    .description("copy a file from a session's folder, or to it")
    .argument("<from>", "ID:PATH, a file on this machine, or - for stdin")
    .argument("<to>", "ID:PATH, a file or folder on this machine, or - for stdout")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples("chi sessions cp 3f6c:out/report.pdf .", "chi sessions cp data.csv 3f6c:fixtures/"),
    )
    .action((from: string, to: string) => copy(cli, from, to));
}

async function copy(cli: Cli, from: string, to: string): Promise<void> {
  const source = parseSessionPath(from);
  const target = parseSessionPath(to);

  if (source && !target) return download(cli, source, to);
  if (target && !source) return upload(cli, from, target);

  throw usageError(
    "Give one side as ID:PATH, and the other as a path here. Put ./ before a name with a colon.",
  );
}

function parseSessionPath(argument: string): SessionPath | undefined {
  const [, id, path = ""] = /^([0-9a-f][0-9a-f-]*):(.*)$/is.exec(argument) ?? [];
  return id === undefined ? undefined : { id, path };
}

async function download(cli: Cli, { id, path }: SessionPath, to: string): Promise<void> {
  if (path === "") throw usageError(`Name a file after the colon, as in ${id}:README.md.`);
  if (to === "-" && cli.json) throw usageError("--format json cannot share stdout with the file.");

  const chi = await cli.connect();
  const { body } = await chi.download("/v1/sessions/{id}/files/content", {
    path: { id },
    query: { path },
    signal: cli.catchInterrupt(),
  });
  if (to === "-") return void (await cli.out.bytes(body));

  const isFolder = to.endsWith("/") || statSync(to, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? join(to, posix.basename(path)) : to;
  const bytes = await saveDownload(file, body);

  if (cli.json) cli.out.json({ path: file, bytes });
}

async function upload(cli: Cli, from: string, target: SessionPath): Promise<void> {
  if (from !== "-") checkUpload(from);

  const chi = await cli.connect();
  const intoFolder = await isSessionFolder(chi, target);
  if (intoFolder && from === "-") throw usageError("Stdin has no name. Give one after the colon.");

  const path = intoFolder ? posix.join(target.path, basename(from)) : target.path;
  const content = from === "-" ? process.stdin : readUpload(from);
  const entry = await chi.uploadFile(target.id, path, content, { signal: cli.catchInterrupt() });

  if (cli.json) cli.out.json(entry);
}

async function isSessionFolder(chi: Chi, { id, path }: SessionPath): Promise<boolean> {
  if (path === "" || path.endsWith("/")) return true;

  try {
    await chi.call("get", "/v1/sessions/{id}/files", { path: { id }, query: { path, limit: 1 } });
    return true;
  } catch (error) {
    // Whatever is wrong with the path, the upload reports it.
    if (!isChiError(error, "not_found", "bad_path", "forbidden")) throw error;
    return false;
  }
}
