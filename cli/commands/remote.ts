import { resolve } from "node:path";
import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { explainError, Failure, usageError } from "../failure.ts";
import { formatTsvLine } from "../io/escape.ts";
import { readStdinText } from "../io/stdin.ts";
import { readTextFile } from "../io/user-file.ts";
import { loadTokens } from "../local.ts";
import { examples, type FormatFlags, formatOption, LocalCommand } from "../options.ts";
import { parseBaseUrl, type Remote } from "../remotes/remote.ts";
import { findRemote, readRemotes, updateRemote } from "../remotes/remotes.ts";

const REMOTE_NAME = /^[A-Za-z0-9][\w-]{0,39}$/;

const MAX_TOKEN_BYTES = 16_384;

const ADD_EXAMPLES = [
  "ssh box chi token | chi remote add box box.lan:4567 --token-stdin",
  "chi remote add lab https://lab.example.com/chi --token-file token.txt --ca ca.pem",
];

interface AddFlags {
  tokenFile?: string;
  tokenStdin?: boolean;
  ca?: string;
  check: boolean;
}

/** `chi remote` and its subcommands. */
export function remoteCommand(cli: Cli): Command {
  const tokenFile = new Option("--token-file <file>", "read its token from this file");
  const add = new Command("add")
    .description("check a server and save it under a name, in place of any with that name")
    .argument("<name>", "what --remote will call it")
    .argument("<url>", "HOST, HOST:PORT, or a URL with any path prefix")
    .addOption(tokenFile.conflicts("tokenStdin"))
    .option("--token-stdin", "read its token from stdin")
    .option("--ca <file>", "trust this PEM certificate authority for it")
    .option("--no-check", "save it without trying it")
    .addHelpText("after", examples(...ADD_EXAMPLES))
    .action((name: string, url: string, flags: AddFlags) => addRemote(cli, name, url, flags));

  const list = new Command("ls")
    .alias("list")
    .description("list the remotes, without their tokens")
    .addOption(formatOption("tsv"))
    .addHelpText("after", examples("chi remote ls --format json"))
    .action((flags: FormatFlags) => listRemotes(cli, flags));

  const remove = new Command("rm")
    .description("forget a remote")
    .argument("<remote>", "its name")
    .addHelpText("after", examples("chi remote rm box"))
    .action((name: string) => removeRemote(cli, name));

  return new LocalCommand("remote")
    .description("name the servers that --remote reaches")
    .addHelpText("after", examples(...ADD_EXAMPLES, "chi --remote box sessions list"))
    .addCommand(add)
    .addCommand(list)
    .addCommand(remove);
}

async function addRemote(cli: Cli, name: string, address: string, flags: AddFlags): Promise<void> {
  if (!REMOTE_NAME.test(name)) {
    throw usageError("A remote's name is up to 40 letters, digits, - and _.");
  }

  const url = parseBaseUrl(address);
  if (!url) {
    throw usageError(
      "The address must be HOST[:PORT] or an http(s) URL, with no password, query or fragment.",
    );
  }

  const ca = flags.ca === undefined ? undefined : resolve(flags.ca);
  if (ca && !url.startsWith("https:")) throw usageError("--ca needs an https URL.");

  const fields = { url, token: await readToken(flags), ca };
  const summary = flags.check ? await checkRemote(cli, { name, ...fields }) : "not checked";

  await updateRemote(cli.env, name, fields);
  cli.out.row(name, url, summary);
}

async function readToken({ tokenFile, tokenStdin }: AddFlags): Promise<string | undefined> {
  if (tokenFile === undefined && !tokenStdin) return undefined;

  const text =
    tokenFile === undefined
      ? await readStdinText(MAX_TOKEN_BYTES)
      : readTextFile(tokenFile, "the token file");
  return (await loadTokens()).readTokenFile(text, tokenFile ?? "Stdin");
}

/** Tries the address and the token, and returns a few words on what answered. */
async function checkRemote(cli: Cli, remote: Remote): Promise<string> {
  const chi = await cli.connectTo(remote);

  try {
    const { version, scope } = await chi.call("get", "/v1/info", { patience: 0 });
    if (typeof version === "string") return `chi ${version}, scope ${scope}`;
    throw new Failure(`${remote.url} answers, but not as chi does.`);
  } catch (error) {
    throw explainFailedCheck(error, remote);
  }
}

function explainFailedCheck(error: unknown, remote: Remote): Failure {
  const { message, fields } = explainError(error, remote);

  if (fields.code === "not_found" && remote.url.endsWith("/v1")) {
    return usageError("Give the URL without its /v1.");
  }

  if (fields.code === "unauthorized") {
    const cause = remote.token ? "refused the token" : "needs a token";
    const advice = "`chi token` prints it there; give it by --token-file or --token-stdin.";
    return new Failure(`${remote.url} ${cause}. ${advice}`);
  }

  return new Failure(`Not saved (--no-check saves it anyway). ${message}`);
}

async function listRemotes(cli: Cli, { format }: FormatFlags): Promise<void> {
  const remotes = await readRemotes(cli.env);

  if (format === "json") {
    cli.out.json(remotes.map((remote) => ({ ...remote, token: remote.token !== undefined })));
  } else if (format === "tsv") {
    for (const { name, url } of remotes) cli.out.line(formatTsvLine([name, url]));
  } else if (remotes.length === 0) {
    cli.warn("There are no remotes. `chi remote add NAME URL` adds one.");
  } else {
    cli.out.table(remotes.map(({ name, url, token }) => [name, url, token ? "" : "(no token)"]));
  }
}

async function removeRemote(cli: Cli, name: string): Promise<void> {
  const remote = await findRemote(cli.env, name);

  await updateRemote(cli.env, remote.name);
  cli.out.row(name, "removed");
}
