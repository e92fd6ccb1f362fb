import type { CreateSessionRequest } from "chi-sdk";
import { Option } from "commander";
import { usageError } from "../failure.ts";

export interface WorktreeFlags {
  /** False for `--no-worktree`. */
  worktree?: boolean;
  branch?: string;
  base?: string;
  setup?: string;
}

export function worktreeOptions(): Option[] {
  return [
    new Option("--worktree", "work in a new git worktree, on a branch of its own"),
    new Option("--no-worktree", "work in the folder itself, whatever the config says"),
    new Option("--branch <name>", "the worktree's branch"),
    new Option("--base <commit>", "where that branch starts; by default HEAD"),
    new Option("--setup <command>", "run this in the worktree before the first turn"),
  ];
}

/** Each flag that describes a worktree also asks for one. */
export function buildWorktreeRequest(flags: WorktreeFlags): CreateSessionRequest["worktree"] {
  const { worktree, branch, base, setup } = flags;
  const isDescribed = [branch, base, setup].some((value) => value !== undefined);

  if (worktree === false && isDescribed) {
    throw usageError("--no-worktree goes with none of --branch, --base and --setup.");
  }
  if (worktree === false) return null;
  return worktree || isDescribed ? { branch, base, setup } : undefined;
}
