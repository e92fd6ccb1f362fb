import type { Session } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { EXIT, Failure, usageError } from "../../failure.ts";
import { formatShellCommand } from "../../io/escape.ts";
import { shortenId } from "../../io/output.ts";
import { examples, formatOption } from "../../options.ts";
import { warnOfLeftOut } from "../../work/left-out.ts";
import { LocalGit } from "../../work/local-git.ts";
import {
  fetchBundle,
  findClashingBranch,
  getPulledRef,
  hasWorktree,
  isBranchName,
  listHaves,
  moveBranch,
} from "../../work/pull.ts";

interface PullFlags {
  branch?: string;
}

/** `chi sessions pull`: makes a session's work a branch of the repository here. */
export function pullCommand(cli: Cli): Command {
  return new Command("pull")
    .description("fetch a session's work as a branch of the repository here")
    .argument("<id>", "the session")
    .option("--branch <name>", "the branch to make or move; by default named as the session's")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples("chi --remote box sessions pull 3f6c", "chi sessions pull 3f6c --branch fix/login"),
    )
    .action((id: string, flags: PullFlags) => pull(cli, id, flags));
}

async function pull(cli: Cli, id: string, flags: PullFlags): Promise<void> {
  const git = await LocalGit.find(cli.env);
  const chi = await cli.connect();
  const session = await chi.call("get", "/v1/sessions/{id}", { path: { id } });

  const branch = flags.branch ?? (await chooseBranch(git, session));
  if (!(await isBranchName(git, branch))) {
    throw usageError(`"${branch}" cannot be a branch's name. Give one with --branch.`);
  }

  const clashing = await findClashingBranch(git, branch);
  if (clashing) {
    const cause = `git cannot have a branch ${branch} beside your branch ${clashing}.`;
    throw usageError(`${cause} Name another with --branch.`);
  }

  const bundle = await chi.download("/v1/sessions/{id}/bundle", {
    path: { id: session.id },
    query: { have: (await listHaves(git, session)).join() },
    signal: cli.catchInterrupt(),
  });
  const left_out = warnOfLeftOut(cli, bundle);

  const ref = getPulledRef(session);
  const commit = await fetchBundle(git, bundle.body, ref);
  const result = await moveBranch(git, branch, commit, ref);
  if (result === "checked_out" || result === "diverged") throw explainUnmoved(result, branch, ref);

  if (cli.json) cli.out.json({ session_id: session.id, branch, commit, result, left_out });
  else cli.out.row(branch, shortenId(commit), result.replaceAll("_", " "));
}

async function chooseBranch(git: LocalGit, { id, worktree }: Session): Promise<string> {
  if (!worktree) return `chi/${shortenId(id)}`;

  // In the session's own repository, its branch is the session's, and is deleted with it.
  const isTaken = await hasWorktree(git, worktree.path);
  return isTaken ? `${worktree.branch}-pulled` : worktree.branch;
}

function explainUnmoved(reason: "checked_out" | "diverged", branch: string, ref: string): Failure {
  const cause = reason === "diverged" ? "has commits of its own" : "is checked out";
  const merge = formatShellCommand(["git", "merge", ref]);

  return new Failure(
    `The work was fetched, but ${branch} ${cause}, so it was not moved. ` +
      `Name another with --branch, or on that branch run: ${merge}`,
    EXIT.failed,
    { code: "conflict", reason, branch, ref },
  );
}
