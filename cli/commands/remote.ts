import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, type Formatted, formatOption, LocalCommand } from "../declare.ts";
import { tsvLine } from "../escape.ts";
import { explain } from "../explain.ts";
import { Failure, usageError } from "../failure.ts";
import { loadTextRewrite, loadTokens, loadUpdateFile } from "../local.ts";
import { baseUrlOf, REMOTE_NAME, type Remote } from "../remote.ts";
import { findRemote, readRemotes, remotesPath } from "../remotes.ts";
import { readStdin } from "../stdin.ts";
import { readTextFile } from "../user-file.ts";

interface AddFlags {
  tokenFile?: string;
  tokenStdin?: boolean;
  ca?: string;
  check: boolean;
}

async function save(cli: Cli, name: string, fields?: Omit<Remote, "name">): Promise<void> {
  const path = remotesPath(cli.env);
  const { withRemote } = await import("../remotes-yaml.ts");
  const { updateFile } = await loadUpdateFile();
  const current = (): string => (existsSync(path) ? readTextFile(path, "the list of remotes") : "");
  const { rewriteText } = await loadTextRewrite();

  await updateFile(path, () => {
    const text = withRemote(current(), path, name, fields);
    const bytes = rewriteText(existsSync(path) ? readFileSync(path) : undefined, text);
    if (bytes) return bytes;

    throw new Failure(`The encoding of ${path} cannot hold this change. Save it as UTF-8 first.`);
  });
}

async function tokenOf({ tokenFile, tokenStdin }: AddFlags): Promise<string | undefined> {
  if (tokenFile === undefined && !tokenStdin) return undefined;
  const text =
    tokenFile === undefined ? await readStdin(16_384) : readTextFile(tokenFile, "the token file");
  return (await loadTokens()).tokenIn(text, tokenFile ?? "Stdin");
}

async function check(cli: Cli, remote: Remote): Promise<string> {
  const chi = await cli.connectTo(remote);
  try {
    const { version, scope } = await chi.call("get", "/v1/info", { patience: 0 });
    if (typeof version !== "string")
      throw new Failure(`${remote.url} answers, but not as chi does.`);
    return `chi ${version}, scope ${scope}`;
  } catch (error) {
    const { message, fields } = explain(error, remote);
    if (fields.code === "not_found" && remote.url.endsWith("/v1"))
      throw usageError("Give the URL without its /v1.");
    if (fields.code !== "unauthorized")
      throw new Failure(`Not saved (--no-check saves it anyway). ${message}`);
    const cause = remote.token ? "refused the token" : "needs a token";
    throw new Failure(
      `${remote.url} ${cause}. \`chi token\` prints it there; give it by --token-file or --token-stdin.`,
    );
  }
}

async function add(cli: Cli, name: string, address: string, flags: AddFlags): Promise<void> {
  if (!REMOTE_NAME.test(name))
    throw usageError("A remote's name is up to 40 letters, digits, - and _.");
  const url = baseUrlOf(address);
  if (!url)
    throw usageError(
      "The address must be HOST[:PORT] or an http(s) URL, with no password, query or fragment.",
    );
  if (flags.ca !== undefined && !url.startsWith("https:"))
    throw usageError("--ca needs an https URL.");
  const fields = {
    url,
    token: await tokenOf(flags),
    ca: flags.ca === undefined ? undefined : resolve(flags.ca),
  };
  const found = flags.check ? await check(cli, { name, ...fields }) : "not checked";
  await save(cli, name, fields);
  cli.out.table([[name, url, found]]);
}

async function list(cli: Cli, { format }: Formatted): Promise<void> {
  const remotes = await readRemotes(cli.env);
  if (format === "json")
    cli.out.json(remotes.map((remote) => ({ ...remote, token: remote.token !== undefined })));
  else if (format === "tsv")
    for (const { name, url } of remotes) cli.out.line(tsvLine([name, url]));
  else if (remotes.length === 0)
    cli.warn("There are no remotes. `chi remote add NAME URL` adds one.");
  else cli.out.table(remotes.map(({ name, url, token }) => [name, url, token ? "" : "(no token)"]));
}

export function remote(cli: Cli): Command {
  const adding = [
    "ssh box chi token | chi remote add box box.lan:4567 --token-stdin",
    "chi remote add lab https://lab.example.com/chi --token-file token.txt --ca ca.pem",
  ];
  return new LocalCommand("remote")
    .description("name the servers that --remote reaches")
    .addHelpText("after", examples(...adding, "chi --remote box sessions list"))
    .addCommand(
      new Command("add")
        .description("check a server and save it under a name, in place of any with that name")
        .argument("<name>", "what --remote will call it")
        .argument("<url>", "HOST, HOST:PORT, or a URL with any path prefix")
        .addOption(
          new Option("--token-file <file>", "read its token from this file").conflicts(
            "tokenStdin",
          ),
        )
        .option("--token-stdin", "read its token from stdin")
        .option("--ca <file>", "trust this PEM certificate authority for it")
        .option("--no-check", "save it without trying it")
        .addHelpText("after", examples(...adding))
        .action((name: string, url: string, flags: AddFlags) => add(cli, name, url, flags)),
    )
    .addCommand(
      new Command("ls")
        .alias("list")
        .description("list the remotes, without their tokens")
        .addOption(formatOption("tsv"))
        .addHelpText("after", examples("chi remote ls --format json"))
        .action((flags: Formatted) => list(cli, flags)),
    )
    .addCommand(
      new Command("rm")
        .description("forget a remote")
        .argument("<remote>", "its name")
        .addHelpText("after", examples("chi remote rm box"))
        .action(async (name: string) => {
          await findRemote(cli.env, name);
          await save(cli, name);
          cli.out.table([[name, "removed"]]);
        }),
    );
}
