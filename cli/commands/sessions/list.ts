import type { Chi, Session } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, type Formatted, formatOption, lineageOf, wholeNumber } from "../../declare.ts";
import { tsvLine } from "../../escape.ts";
import { explain } from "../../explain.ts";
import { usageError } from "../../failure.ts";
import { findRepository } from "../../local.ts";
import { readRemotes } from "../../remotes.ts";

interface Flags extends Formatted {
  live?: boolean;
  status?: Session["status"];
  archived?: boolean;
  scope?: "project" | "all";
  cwd?: string;
  search?: string;
  limit?: number;
  allRemotes?: boolean;
}

/** With --all-remotes, `remote` is where it lives: null for this machine. */
type Listed = Session & { remote?: string | null };

/** How long one silent remote may hold up the list of all. */
const REMOTE_SECONDS = 5;

async function fetchList(chi: Chi, flags: Flags, dir: string | undefined): Promise<Session[]> {
  const { live, archived, search, limit = Infinity } = flags;
  const query = {
    live,
    status: flags.status,
    archived,
    dir,
    q: search,
    limit: Math.min(limit, 1000),
  };
  const found: Session[] = [];
  for await (const session of chi.list("/v1/sessions", {
    query,
    patience: flags.allRemotes ? 0 : undefined,
  })) {
    if (found.push(session) >= limit) break;
  }
  return found;
}

async function fromOne(cli: Cli, flags: Flags): Promise<Listed[]> {
  if (flags.scope === "project" && cli.remoteName !== undefined)
    throw usageError("On a remote, name the folder with --cwd.");
  const scoped = flags.scope !== "all" && flags.cwd === undefined && cli.remoteName === undefined;
  const project = scoped ? findRepository(process.cwd())?.root : undefined;
  const dir = flags.cwd === undefined ? project : cli.folder(flags.cwd, "--cwd");
  const found = await fetchList(await cli.connect(), flags, dir);
  if (found.length === 0 && project && (flags.format ?? "text") === "text") {
    cli.warn(`No sessions match in ${project}. --scope=all looks in every folder.`);
  }
  return found;
}

async function fromAll(cli: Cli, flags: Flags): Promise<Listed[]> {
  const places = [undefined, ...(await readRemotes(cli.env))];
  const lists = places.map(async (remote): Promise<Listed[]> => {
    try {
      const chi = await cli.connectTo(remote);
      if (remote)
        await chi.call("get", "/v1/health", {
          patience: 0,
          signal: AbortSignal.timeout(REMOTE_SECONDS * 1000),
        });
      return (await fetchList(chi, flags, undefined)).map((session) => ({
        ...session,
        remote: remote?.name ?? null,
      }));
    } catch (error) {
      const late = error instanceof Error && error.name === "TimeoutError";
      const cause = late ? `No answer in ${REMOTE_SECONDS} s.` : explain(error, remote).message;
      cli.warn(`Left out ${remote?.name ?? "this machine"}. ${cause}`);
      return [];
    }
  });
  const found = (await Promise.all(lists)).flat();
  return found
    .sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at))
    .slice(0, flags.limit);
}

export function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${Math.floor(minutes / (24 * 60))} days ago`;
}

function print(cli: Cli, found: Listed[], { format, allRemotes }: Flags): void {
  if (format === "json") cli.out.json(found);
  else if (format === "tsv") {
    for (const { id, status, updated_at, dir, title, preview, remote } of found) {
      cli.out.line(
        tsvLine([
          id,
          status,
          updated_at,
          dir,
          title ?? preview,
          ...(allRemotes ? [remote ?? ""] : []),
        ]),
      );
    }
  } else if (found.length > 0) {
    const rows = found.map(({ id, status, updated_at, dir, title, preview, remote }) => {
      const updated = age(Date.now() - Date.parse(updated_at));
      return [remote ?? "(here)", id.slice(0, 8), status, updated, dir, title ?? preview];
    });
    const header = ["REMOTE", "ID", "STATUS", "UPDATED", "FOLDER", "ABOUT"];
    cli.out.table([header, ...rows].map((row) => row.slice(allRemotes ? 0 : 1)));
  }
}

export function list(cli: Cli): Command {
  return new Command("list")
    .alias("ls")
    .description("list sessions, last updated first; inside a git repository, only its own")
    .option("--live", "only those that a worker holds")
    .addOption(
      new Option("--status <status>", "only those in this state").choices([
        "idle",
        "running",
        "waiting",
        "stopped",
      ]),
    )
    .option("--archived", "the archived ones instead")
    .addOption(
      new Option("--scope <scope>", "this repository, or every folder").choices(["project", "all"]),
    )
    .option("--cwd <dir>", "only those in this folder or below it")
    .option(
      "--search <words>",
      "only those with all these words in their title, preview, folder or recap",
    )
    .option("--limit <count>", "at most this many", wholeNumber(1))
    .addOption(
      new Option("--all-remotes", "every folder of this machine and of each remote").conflicts(
        "cwd",
      ),
    )
    .addOption(formatOption("tsv"))
    .addHelpText(
      "after",
      examples(
        "chi sessions list --live --scope=all --format tsv",
        "chi sessions list --all-remotes",
      ),
    )
    .action(async (flags: Flags, command: Command) => {
      const narrowed =
        flags.scope === "project" || lineageOf(command).some((step) => "remote" in step.opts());
      if (flags.allRemotes && narrowed)
        throw usageError("--all-remotes goes with neither --remote nor --scope=project.");
      print(cli, await (flags.allRemotes ? fromAll : fromOne)(cli, flags), flags);
    });
}
