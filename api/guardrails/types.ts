import type { Env } from "../base/env.ts";
import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/schema.ts";
import type { ToolEffects } from "../tools/tool.ts";
import type { SandboxPolicy } from "../workspace/sandbox/policy.ts";

export type Verdict = "allow" | "ask" | "deny";

/**
 * How far an approval reaches: this call, the same call in this session or repository, or all
 * that one rule asks about.
 */
export type Scope = "once" | "session" | "repo" | "rule";

/** The scopes that outlast one call. */
export type StoredScope = Exclude<Scope, "once">;
export type GuardrailMode = Config["guardrails"]["mode"];

export interface GuardrailOptions {
  /** Called for every judgement, so that an edit of the file applies to the next call. */
  config(): Config;
  configFile: string;
  /** The line of `configFile` that holds a key, such as `["guardrails", "rules", 2]`. */
  lineOf(path: (string | number)[]): number | undefined;
  paths: Paths;
  /** What the session's commands inherit. */
  env: Env;
}

export interface ModelNames {
  model?: string;
  /** The alias that it was chosen by. */
  alias?: string;
}

/** What the rules may know about the session that makes a call. */
export interface SessionInfo extends ModelNames {
  dir: string;
  sessionId?: string;
  delegate?: boolean;
  /** The top of the session's own worktree, if it has one. */
  worktree?: string;
}

/** A tool call to judge. */
export interface GuardedCall extends SessionInfo {
  tool: string;
  arguments: Record<string, unknown>;
  effects: ToolEffects;
  /** Set only if the call is held to it. chi's own rules then leave alone what it prevents. */
  sandbox?: SandboxPolicy;
}

/** The verdict on one simple command or path. */
export interface JudgedPart {
  text: string;
  verdict: Verdict;
  rule?: string;
  reason?: string;
}

/** The verdict on a whole call. */
export interface Judgement {
  verdict: Verdict;
  /** With `allow`, set only when a stored approval or an `allow` rule lifted an ask. */
  rule?: string;
  reason?: string;
  /** `core`, `built-in`, `config` or `bundle NAME`. */
  source?: string;
  /** What an ask may offer, narrowest first. Empty for any other verdict. */
  scopes: Scope[];
  /**
   * The call reaches chi's own files or rights, or a prompt memory: a parent may never allow it.
   */
  personOnly: boolean;
  /** Each simple command or path that was judged. */
  parts: JudgedPart[];
  /** A sentence for each rule whose misspelt `tool` may be why the call passes. */
  typos?: string[];
}

/** A rule as `/guardrails` lists it. */
export interface RuleInfo {
  id: string;
  source: string;
  verdict: Verdict;
  reason: string;
  scopes: Scope[];
  personOnly: boolean;
  /** Why the rule does not apply. Absent when it does. */
  off?: string;
}

/** An entry of `approvals.json`. */
export interface StoredApproval {
  id: string;
  scope: StoredScope;
  /** The session's id, or else the repository's shared git folder, or the folder outside git. */
  place: string;
  /** The rules whose asks it answers. */
  rules: { id: string; source: string }[];
  /** The approved call, for people, and its hash. Absent for the scope `rule`. */
  call?: { text: string; hash: string };
  createdAt: string;
}
