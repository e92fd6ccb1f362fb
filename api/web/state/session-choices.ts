// What a person fills in for a new session, and the request that it becomes.
import type { CreateSessionRequest, Schemas, Session } from "chi-sdk";
import { compareNewestFirst } from "./session-list.ts";

export const THINKING_LEVELS = ["off", "low", "medium", "high"] as const;
const SANDBOX_MODES = ["off", "workspace", "read_only"] as const;

/** As with the command line's `--unattended`. */
const UNATTENDED = { sandbox: "workspace", on_ask: "deny", wait_out: 43_200 } as const;
const MAX_RECENT_FOLDERS = 8;

/** The fields, as they were typed. One that is empty leaves the choice to the server's config. */
export interface SessionChoices {
  /** Absent until the form has chosen its first value. */
  dir?: string;
  model: string;
  thinking: string;
  worktree: string;
  branch: string;
  sandbox: string;
  hosts: string;
  unattended: boolean;
  cost: string;
  tokens: string;
  steps: string;
  minutes: string;
  check: string;
}

export const NO_CHOICES: SessionChoices = {
  model: "",
  thinking: "",
  worktree: "",
  branch: "",
  sandbox: "",
  hosts: "",
  unattended: false,
  cost: "",
  tokens: "",
  steps: "",
  minutes: "",
  check: "",
};

export type SessionSettings = Omit<CreateSessionRequest, "prompt"> & { dir: string };

/** The folders that people last started sessions in. A worktree counts as its repository. */
export function listRecentFolders(sessions: Iterable<Session>): string[] {
  const folders = [...sessions]
    .filter(({ parent_id, schedule }) => parent_id === null && schedule === undefined)
    .sort(compareNewestFirst)
    .map(getProjectFolder);
  return [...new Set(folders)].slice(0, MAX_RECENT_FOLDERS);
}

/** A session's folder or, in a worktree, the same folder of the repository's own checkout. */
export function getProjectFolder({ dir, worktree }: Session): string {
  return worktree ? worktree.repository + dir.slice(worktree.path.length) : dir;
}

export function getSandbox(choices: SessionChoices): Schemas["SandboxMode"] | undefined {
  const chosen = SANDBOX_MODES.find((mode) => mode === choices.sandbox);
  return chosen ?? (choices.unattended ? UNATTENDED.sandbox : undefined);
}

export function hasSandbox(choices: SessionChoices): boolean {
  return (getSandbox(choices) ?? "off") !== "off";
}

/** Throws a sentence that names the field, if one cannot be used. */
export function toSessionSettings(choices: SessionChoices): SessionSettings {
  const dir = choices.dir?.trim();
  if (!dir) throw new Error("Choose the folder to work in.");

  const hosts = hasSandbox(choices) ? choices.hosts.split(/[\s,]+/).filter(Boolean) : [];
  return {
    ...(choices.unattended && UNATTENDED),
    dir,
    model: choices.model || undefined,
    thinking: THINKING_LEVELS.find((level) => level === choices.thinking),
    worktree: toWorktree(choices),
    sandbox: getSandbox(choices),
    sandbox_hosts: hosts.length > 0 ? hosts : undefined,
    budget: toBudget(choices),
    until: choices.check.trim() || undefined,
  };
}

function toWorktree({ worktree, branch }: SessionChoices): SessionSettings["worktree"] {
  if (worktree === "new") return { branch: branch.trim() || undefined };
  return worktree === "none" ? null : undefined;
}

function toBudget(choices: SessionChoices): Schemas["Budget"] | undefined {
  const minutes = parseAmount(choices.minutes, "Minutes");
  const budget = {
    cost: parseAmount(choices.cost, "Cost"),
    tokens: parseCount(choices.tokens, "Tokens"),
    steps: parseCount(choices.steps, "Steps"),
    seconds: minutes && minutes * 60,
  };
  return Object.values(budget).some((limit) => limit !== undefined) ? budget : undefined;
}

/** Some keypads have a comma for the point. `1,000` could mean two things, so it is refused. */
function parseAmount(typed: string, field: string): number | undefined {
  if (typed.trim() === "") return undefined;

  const amount = Number(typed.trim().replace(/,(?=\d{1,2}$)/, "."));
  if (Number.isFinite(amount) && amount > 0) return amount;
  throw new Error(`The budget's ${field} must be a number above 0, such as 2.5.`);
}

function parseCount(typed: string, field: string): number | undefined {
  if (typed.trim() === "") return undefined;

  if (/^[1-9]\d*$/.test(typed.trim())) return Number(typed);
  throw new Error(`The budget's ${field} must be a whole number above 0, in digits alone.`);
}

/** Names what is set among the options, for while they are folded away. */
export function summarizeOptions(choices: SessionChoices): string {
  const { worktree, unattended, cost, tokens, steps, minutes, check } = choices;
  const parts = [
    worktree === "new" && "worktree",
    worktree === "none" && "no worktree",
    hasSandbox(choices) && "sandbox",
    choices.sandbox === "off" && "no sandbox",
    unattended && "unattended",
    (cost + tokens + steps + minutes).trim() && "budget",
    check.trim() && "check",
  ];
  return parts.filter(Boolean).join(", ");
}
