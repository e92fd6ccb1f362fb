import type { Config } from "../../config/schema.ts";
import type { Action } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import type { GuardrailMode, Scope, Verdict } from "../types.ts";

/** From the narrowest to the widest. */
export const ALL_SCOPES: readonly Scope[] = ["once", "session", "repo", "rule"];
export const NARROW_SCOPES: readonly Scope[] = ["once", "session"];
/** For chi's own files and rights, where one allowed call could allow all later ones. */
export const PERSON_ONLY = { personOnly: true, scopes: NARROW_SCOPES } as const;

/** Tells whether something is true of one action of a call. */
export type Predicate = (action: Action, context: CallContext) => boolean;

export type GuardrailSettings = Config["guardrails"];

/** A rule that chi ships, or a custom one from the config or a bundle. */
export interface Rule {
  id: string;
  /** `core`, `built-in`, `config` or `bundle NAME`. */
  source: string;
  verdict: Verdict;
  reason: string;
  /** The approvals that it offers when it asks. */
  scopes: readonly Scope[];
  /** No parent agent may allow what it asks about. */
  personOnly?: boolean;
  modes?: readonly GuardrailMode[];
  models?: readonly string[];
  /** A custom rule's `tool`, which `applies` tests. */
  tools?: readonly string[];
  /** A custom rule's `path`, which `applies` tests too. */
  matchesPath?: Predicate;
  applies: Predicate;
  /** A custom rule's `command`, which must match as well. */
  pattern?: RegExp;
}

/** Something in a rule file that does not parse. The text names the file and the line. */
export interface RuleMistake {
  source: string;
  text: string;
}

/** The rules that were read from one place, and those that could not be. */
export interface LoadedRules {
  rules: Rule[];
  mistakes: RuleMistake[];
}

type RuleDefinition = Omit<Rule, "source" | "verdict" | "scopes"> & Partial<Rule>;

/** Completes shipped rules. They ask, and offer every scope, unless they say otherwise. */
export function defineRules(source: string, definitions: RuleDefinition[]): Rule[] {
  return definitions.map((rule) => ({ source, verdict: "ask", scopes: ALL_SCOPES, ...rule }));
}

/** Returns a predicate that holds when any of these does. */
export function anyOf(predicates: readonly (Predicate | undefined)[]): Predicate {
  return (action, context) => predicates.some((holds) => holds?.(action, context));
}
