import type { Chi, Session } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../../cli.ts";
import { explainError, usageError } from "../../failure.ts";
import { formatTsvLine } from "../../io/escape.ts";
import { parseMomentFlag } from "../../io/moment.ts";
import { formatCount, shortenId } from "../../io/output.ts";
import { findRepository, loadWorktrees, pathsFor } from "../../local.ts";
import {
  choiceOption,
  examples,
  type FormatFlags,
  formatOption,
  getRemoteFlag,
  integerParser,
} from "../../options.ts";
import type { Remote } from "../../remotes/remote.ts";
import { readRemotes } from "../../remotes/remotes.ts";
import { type Activity, addActivity, formatActivity, getActivityFields } from "./activity.ts";

interface ListFlags extends FormatFlags {
  live?: boolean;
  status?: Session["status"];
  archived?: boolean;
  scope?: "project" | "all";
  cwd?: string;
  search?: string;
  text?: string;
  since?: string;
  limit?: number;
  allRemotes?: boolean;
}

/** With --all-remotes, `remote` says where a session lives. It is null for this machine. */
type ListedSession = Session & Activity & { remote?: string | null };

const STATUSES: Array<Session["status"]> = ["idle", "running", "waiting", "stopped"];

const MAX_PAGE_SIZE = 1000;

/** Where a server stops counting archived matches. */
const MAX_ARCHIVED_MATCHES = 100;

/** How long one silent remote may hold up the list of all. */
const REMOTE_SECONDS = 5;

/** `chi sessions list`: lists the sessions of one machine, or of all of them. */
export function listCommand(cli: Cli): Command {
  const allRemotes = new Option("--all-remotes", "every folder of this machine and of each remote");

  return new Command("list")
    .alias("ls")
    .description("list sessions, last updated first; inside a git repository, only its own")
    .option("--live", "only those that a worker holds")
    .addOption(choiceOption("--status <status>", "only those in this state", STATUSES))
    .option("--archived", "the archived ones instead")
    .addOption(
      choiceOption("--scope <scope>", "this repository, or every folder", ["project", "all"]),
    )
    .option("--cwd <dir>", "only those in this folder or below it")
    .option(
      "--search <words>",
      "only those with all these words in their title, first message, folder or recap",
    )
    .option("--text <words>", "only those in whose conversation all these words were said")
    .option(
      "--since <time>",
      "only those active since this age or date, with their ending, cost and changed files",
      parseMomentFlag,
    )
    .option("--limit <count>", "at most this many", integerParser(1))
    .addOption(allRemotes.conflicts("cwd"))
    .addOption(formatOption("tsv"))
    .addHelpText(
      "after",
      examples(
        "chi sessions list --live --scope=all --format tsv",
        "chi sessions list --since 24h --scope=all",
        'chi sessions list --text "flaky timeout"',
        "chi sessions list --all-remotes",
      ),
    )
    .action(async (flags: ListFlags, command: Command) => {
      const isNarrowed = flags.scope === "project" || getRemoteFlag(command) !== undefined;
      if (flags.allRemotes && isNarrowed) {
        throw usageError("--all-remotes goes with neither --remote nor --scope=project.");
      }

      const listSessions = flags.allRemotes ? listAllMachines : listChosenMachine;
      printSessions(cli, await listSessions(cli, flags), flags);
    });
}

async function listChosenMachine(cli: Cli, flags: ListFlags): Promise<ListedSession[]> {
  if (flags.scope === "project" && cli.isRemote) {
    throw usageError("On a remote, name the folder with --cwd.");
  }

  const isProjectOnly = flags.scope !== "all" && flags.cwd === undefined && !cli.isRemote;
  const project = isProjectOnly ? await findProject(cli) : undefined;
  const dir = cli.resolveOptionalFolder(flags.cwd, "--cwd") ?? project;

  const sessions = await fetchSessions(cli, await cli.connect(), flags, { dir });

  const { format = "text" } = flags;
  if (sessions.length === 0 && project && format === "text") {
    cli.warn(`No sessions match in ${project}. --scope=all looks in every folder.`);
  }
  return sessions;
}

/** The top of the checkout here or, in a worktree of chi's, of the one that it was made from. */
async function findProject(cli: Cli): Promise<string | undefined> {
  const root = findRepository(process.cwd())?.root;
  if (!root) return undefined;

  const { findRecord } = await loadWorktrees();
  return findRecord(pathsFor(cli.env), root)?.repository ?? root;
}

async function listAllMachines(cli: Cli, flags: ListFlags): Promise<ListedSession[]> {
  const machines = [undefined, ...(await readRemotes(cli.env))];
  const lists = await Promise.all(machines.map((remote) => listOrWarn(cli, remote, flags)));

  return lists
    .flat()
    .sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at))
    .slice(0, flags.limit);
}

/** Lists a remote's sessions, or this machine's. One that fails is left out with a warning. */
async function listOrWarn(
  cli: Cli,
  remote: Remote | undefined,
  flags: ListFlags,
): Promise<ListedSession[]> {
  try {
    const chi = await cli.connectTo(remote);
    if (remote) {
      const signal = AbortSignal.timeout(REMOTE_SECONDS * 1000);
      await chi.call("get", "/v1/health", { patience: 0, signal });
    }

    const sessions = await fetchSessions(cli, chi, flags, { machine: remote?.name });
    return sessions.map((session) => ({ ...session, remote: remote?.name ?? null }));
  } catch (error) {
    const timedOut = error instanceof Error && error.name === "TimeoutError";
    const cause = timedOut
      ? `No answer in ${REMOTE_SECONDS} s.`
      : explainError(error, remote).message;

    cli.warn(`Left out ${remote?.name ?? "this machine"}. ${cause}`);
    return [];
  }
}

/** `machine` is the remote's name, where several are listed. */
async function fetchSessions(
  cli: Cli,
  chi: Chi,
  flags: ListFlags,
  { dir, machine }: { dir?: string; machine?: string },
): Promise<ListedSession[]> {
  const { live, status, archived, search: q, text, since, limit = Infinity } = flags;
  const filter = { live, status, archived, dir, q, text, since };
  const patience = flags.allRemotes ? 0 : undefined;

  // `chi.list` would give the items alone, and the count of archived matches is needed too.
  const sessions: Session[] = [];
  let page_token: string | undefined;
  do {
    const query = {
      ...filter,
      page_token,
      limit: Math.min(limit - sessions.length, MAX_PAGE_SIZE),
    };
    const page = await chi.call("get", "/v1/sessions", { query, patience });
    if (page.archived_matches) mentionArchived(cli, page.archived_matches, machine);

    sessions.push(...page.items);
    page_token = page.next_page_token ?? undefined;
  } while (page_token !== undefined && sessions.length < limit);

  return since === undefined ? sessions : addActivity(chi, sessions, since);
}

function mentionArchived(cli: Cli, count: number, machine: string | undefined): void {
  const amount = count >= MAX_ARCHIVED_MATCHES ? "at least " : "";
  const place = machine ? ` on ${machine}` : "";
  cli.warn(`Also in ${amount}${formatCount(count, "archived session")}${place}: add --archived.`);
}

function printSessions(cli: Cli, sessions: ListedSession[], flags: ListFlags): void {
  if (flags.format === "json") {
    cli.out.json(sessions);
  } else if (flags.format === "tsv") {
    printTsv(cli, sessions, flags);
  } else if (sessions.length > 0) {
    printTable(cli, sessions, flags);
  }
}

function printTsv(cli: Cli, sessions: ListedSession[], { allRemotes, since }: ListFlags): void {
  for (const session of sessions) {
    const { id, status, updated_at, dir, title, preview, remote, match } = session;

    const fields = [id, status, updated_at, dir, title ?? preview];
    if (allRemotes) fields.push(remote ?? "");
    if (since) fields.push(...getActivityFields(session));
    if (match) fields.push(match.line);
    cli.out.line(formatTsvLine(fields));
  }
}

function printTable(cli: Cli, sessions: ListedSession[], flags: ListFlags): void {
  const activityHeadings = flags.since ? ["ENDING", "COST", "CHANGED"] : [];
  const matchHeadings = flags.text?.trim() ? ["MATCH"] : [];
  const rows = [
    ["REMOTE", "ID", "STATUS", "UPDATED", ...activityHeadings, "FOLDER", "ABOUT", ...matchHeadings],
  ];

  for (const session of sessions) {
    const { id, status, paused_until, updated_at, dir, title, preview, remote, match } = session;
    const state = paused_until ? `${status}, paused until ${paused_until}` : status;

    const row = [remote ?? "(here)", shortenId(id), state, formatAge(updated_at)];
    if (flags.since) row.push(...formatActivity(session));
    row.push(dir, title ?? preview);
    if (match) row.push(match.line);
    rows.push(row);
  }

  cli.out.table(flags.allRemotes ? rows : rows.map((row) => row.slice(1)));
}

function formatAge(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  const hours = Math.floor(minutes / 60);

  if (minutes < 1) return "just now";
  if (hours < 1) return `${minutes} min ago`;
  if (hours < 48) return `${hours} h ago`;
  return `${Math.floor(hours / 24)} days ago`;
}
