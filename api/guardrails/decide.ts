// From the rules that match a call to the verdict on it.
import { type Action, UNKNOWN } from "./action.ts";
import type { RuleMatch } from "./match-rules.ts";
import { ALL_SCOPES, type Rule, type RuleMistake } from "./rules/rule.ts";
import type { GuardedCall, JudgedPart, Judgement, Scope, StoredApproval } from "./types.ts";

const MAX_SHOWN_CHARACTERS = 300;

/** Returns the judgement that follows from the matching rules. An approval never lifts a deny. */
export function decide(
  actions: Action[],
  matches: RuleMatch[],
  approvals: StoredApproval[],
): Judgement {
  const open = matches.filter(
    ({ rule, liftedBy }) => rule.verdict === "deny" || !(liftedBy || isApproved(rule, approvals)),
  );
  const parts = judgeParts(actions, open);

  const lead = findStrongest(open);
  if (!lead) return allow(parts, findStrongest(matches));

  const { verdict, id, source } = lead.rule;
  const personOnly = open.some(({ rule }) => rule.personOnly === true);
  const scopes = verdict === "ask" ? getOfferedScopes(open) : [];
  const reason = verdict === "ask" ? joinReasons(lead, open) : lead.reason;
  return { verdict, rule: id, reason, source, scopes, personOnly, parts };
}

/** Returns the judgement on every call while some rule does not parse. */
export function denyForMistake(call: GuardedCall, { source, text }: RuleMistake): Judgement {
  const reason = `${text}. Every tool call is denied until that is fixed`;
  const denial = { verdict: "deny", rule: "broken-rule", reason } as const;

  const parts = [{ text: truncate(call.effects.command ?? call.tool), ...denial }];
  return { ...denial, source, scopes: [], personOnly: false, parts };
}

/** Shortens a command for display. An ellipsis also stands for each unknown part. */
export function truncate(text: string): string {
  const start = text.slice(0, MAX_SHOWN_CHARACTERS).replaceAll(UNKNOWN, "…");
  return text.length > MAX_SHOWN_CHARACTERS ? `${start}…` : start;
}

function isApproved(rule: Rule, approvals: StoredApproval[]): boolean {
  return approvals.some(({ scope, rules }) => {
    const namesRule = rules.some(({ id, source }) => id === rule.id && source === rule.source);
    return namesRule && rule.scopes.includes(scope);
  });
}

function allow(parts: JudgedPart[], lifted: RuleMatch | undefined): Judgement {
  const judgement: Judgement = { verdict: "allow", scopes: [], personOnly: false, parts };
  if (!lifted) return judgement;

  const { id, source } = lifted.liftedBy ?? lifted.rule;
  const reason = lifted.liftedBy?.reason ?? "a stored approval covers it";
  return { ...judgement, rule: id, source, reason };
}

/** A deny comes first, then an ask that only the person may answer, then the first ask. */
function findStrongest(matches: RuleMatch[]): RuleMatch | undefined {
  return (
    matches.find(({ rule }) => rule.verdict === "deny") ??
    matches.find(({ rule }) => rule.personOnly) ??
    matches[0]
  );
}

/** `once` is always offered, and a wider scope only if every asking rule offers it. */
function getOfferedScopes(matches: RuleMatch[]): Scope[] {
  return ALL_SCOPES.filter(
    (scope) => scope === "once" || matches.every(({ rule }) => rule.scopes.includes(scope)),
  );
}

/** The person allows the whole call, so they are told of every rule that asks. */
function joinReasons(lead: RuleMatch, matches: RuleMatch[]): string {
  const reasonsByRule = new Map(matches.map(({ rule, reason }) => [rule.id, reason]));
  reasonsByRule.delete(lead.rule.id);

  const others = [...reasonsByRule].map(([id, reason]) => `also ${id}: ${reason}`);
  return [lead.reason, ...others].join("; ");
}

function judgeParts(actions: Action[], matches: RuleMatch[]): JudgedPart[] {
  // A loop's body is judged once for each value, and shown once.
  const byText = new Map(actions.map(({ text }): [string, RuleMatch[]] => [text, []]));
  for (const match of matches) byText.get(match.action.text)?.push(match);

  return [...byText].map(([fullText, own]) => {
    const text = truncate(fullText);
    const match = findStrongest(own);
    if (!match) return { text, verdict: "allow" };

    return { text, verdict: match.rule.verdict, rule: match.rule.id, reason: match.reason };
  });
}
