// Where a session comes from, and what follows from that for its folder and its worktree.
import type { ConfigSource } from "../config/source.ts";
import type { EventDraft } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest } from "../contract/sessions.ts";
import type { SessionState } from "../session/state.ts";
import { checkAllowedFolder, isWithin, resolveRealFolder } from "../workspace/folder.ts";
import { repoOf } from "../workspace/repository.ts";
import { isSandboxed } from "../workspace/sandbox/create-policy.ts";
import {
  findRecord,
  getSessionRecord,
  type WorktreeRecord,
} from "../workspace/worktrees/record.ts";
import type { NewWorktree } from "./worktrees/provide.ts";

/** The first event of a session's log. */
export type CreatedEvent = Extract<EventDraft, { type: "session.created" }>;

export type SessionOrigin =
  | { kind: "new"; dir: string; request: CreateSessionRequest }
  | { kind: "chain"; parent: SessionState; request: CreateSessionRequest }
  | { kind: "fork"; parent: SessionState; worktree?: NewWorktree }
  | DelegateOrigin
  | { kind: "import"; original: CreatedEvent; dir?: string };

interface DelegateOrigin {
  kind: "delegate";
  parent: SessionState;
  dir: string;
  model?: string;
  toolkit?: string;
  /** Whether it gets a worktree of its own. */
  worktree?: boolean;
}

/** The folder that a session asks for, before any new worktree takes its place. */
export interface OriginFolder {
  /** Its real path. */
  dir: string;
  /** The worktree that it is in. */
  current?: WorktreeRecord;
}

/** Throws `bad_dir` for a folder that cannot be used, or may not be. */
export function resolveOriginFolder(config: ConfigSource, origin: SessionOrigin): OriginFolder {
  try {
    return checkAskedFolder(config, origin);
  } catch (error) {
    const isFromFile = origin.kind === "import" && origin.dir === undefined;
    if (!isFromFile || !(error instanceof Refusal) || error.code !== "bad_dir") throw error;

    // The folder that an imported file names may be another machine's.
    const advice = "Name the session's folder here with --dir (`dir` in the API).";
    throw new Refusal("bad_dir", `${error.message} ${advice}`);
  }
}

function checkAskedFolder(config: ConfigSource, origin: SessionOrigin): OriginFolder {
  const dir = resolveRealFolder(getAskedFolder(origin));
  const current = findParentsWorktree(origin, dir) ?? findRecord(config.paths, dir);

  checkAllowedFolder(config, dir, current);
  if (origin.kind === "delegate") checkDelegateFolder(dir, origin.parent);
  if (origin.kind === "delegate" && origin.worktree) checkMayAddBranch(origin.parent);
  return { dir, current };
}

/** Returns the folder as the origin names it, with no link resolved. */
export function getAskedFolder(origin: SessionOrigin): string {
  switch (origin.kind) {
    case "new":
    case "delegate":
      return origin.dir;
    case "chain":
    case "fork":
      return origin.parent.dir;
    case "import":
      return origin.dir ?? origin.original.dir;
  }
}

/** The parent's may be under another data folder than this process has. */
function findParentsWorktree(origin: SessionOrigin, dir: string): WorktreeRecord | undefined {
  const record = "parent" in origin ? getSessionRecord(origin.parent.setup) : undefined;
  return record && isWithin(dir, record.path) ? record : undefined;
}

function checkDelegateFolder(dir: string, { dir: parentDir, setup }: SessionState): void {
  // Even a subfolder could loosen the sandbox: it may be one that is hidden or read-only.
  if (isSandboxed(setup) && dir !== parentDir) {
    throw new Refusal(
      "bad_dir",
      `A sandboxed session's delegate works in the same folder, not in ${dir}. Leave out cwd.`,
    );
  }

  if (isWithin(dir, parentDir) || repoOf(dir).common === repoOf(parentDir).common) return;

  throw new Refusal(
    "bad_dir",
    `${dir} is outside this repository. A delegate works in it, or in one of its worktrees.`,
  );
}

function checkMayAddBranch({ setup }: SessionState): void {
  if (!isSandboxed(setup) || (setup.sandbox === "workspace" && setup.worktree)) return;

  throw new Refusal(
    "forbidden",
    "This sandbox may not add a branch to the repository, so its delegates can have no worktree. " +
      "One that was started with --worktree and --sandbox workspace may.",
  );
}

/** Returns the worktree to make for the session, or undefined if it stays in the asked folder. */
export function getWantedWorktree(
  config: ConfigSource,
  origin: SessionOrigin,
  { current }: OriginFolder,
): NewWorktree | undefined {
  const { enabled = false, base, setup } = config.latest().session.worktree ?? {};

  switch (origin.kind) {
    case "new": {
      const asked = origin.request.worktree;
      if (asked === null || (asked === undefined && !enabled)) return undefined;
      return { ...asked, defaultBase: base, setup: asked?.setup ?? setup, isDefault: !asked };
    }
    case "chain": {
      const asked = origin.request.worktree;
      if (!asked) return undefined;
      return { ...asked, setup: asked.setup ?? current?.setup ?? setup };
    }
    case "delegate":
      return origin.worktree ? { setup: current?.setup ?? setup } : undefined;
    case "fork":
      return origin.worktree;
    case "import":
      return undefined;
  }
}
