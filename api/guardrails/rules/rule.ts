import type { Act } from "../act.ts";
import type { Scene } from "../scene.ts";
import type { Mode, Scope } from "../types.ts";

export const SCOPES: readonly Scope[] = ["once", "session", "repo", "rule"];
export const NARROW: readonly Scope[] = ["once", "session"];
/** For chi's own files and rights, where one allowed call could allow all later ones. */
export const PERSON_ONLY = { personOnly: true, scopes: NARROW } as const;

export type Test = (act: Act, scene: Scene) => boolean;

export function anyOf(tests: readonly (Test | undefined)[]): Test {
  return (act, scene) => tests.some((test) => test?.(act, scene));
}

export interface Rule {
  id: string;
  source: string;
  verdict: "ask" | "deny";
  reason: string;
  scopes: readonly Scope[];
  personOnly?: boolean;
  modes?: readonly Mode[];
  models?: readonly string[];
  /** A written rule's `tool`, which `applies` tests. */
  tools?: readonly string[];
  applies: Test;
  /** A written rule's `command`, which must match as well. */
  pattern?: RegExp;
}

type Draft = Omit<Rule, "source" | "verdict" | "scopes"> & Partial<Rule>;

/** Rules ask, and offer every scope, unless they say otherwise. */
export function rulesFrom(source: string, drafts: Draft[]): Rule[] {
  return drafts.map((draft) => ({ source, verdict: "ask", scopes: SCOPES, ...draft }));
}

/** Rules as read from one place. A mistake names its file and line. */
export interface LoadedRules {
  rules: Rule[];
  mistakes: { source: string; text: string }[];
}
