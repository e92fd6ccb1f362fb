import { type Act, UNKNOWN } from "./act.ts";
import { SCOPES } from "./rules/rule.ts";
import type { JudgedPart, Judgement } from "./types.ts";
import type { Vote } from "./votes.ts";

const MAX_PART_CHARS = 300;

export function shortened(text: string): string {
  return (text.length > MAX_PART_CHARS ? `${text.slice(0, MAX_PART_CHARS)}…` : text).replaceAll(
    UNKNOWN,
    "…",
  );
}

/** A deny, else an ask that only the person may answer, else the first ask. */
function strongest(votes: Vote[]): Vote | undefined {
  return (
    votes.find(({ rule }) => rule.verdict === "deny") ??
    votes.find(({ rule }) => rule.personOnly) ??
    votes[0]
  );
}

function partsOf(acts: Act[], votes: Vote[]): JudgedPart[] {
  // A loop's body is judged once for each value, and shown once.
  const byText = new Map(acts.map((act): [string, Vote[]] => [act.text, []]));
  for (const vote of votes) byText.get(vote.act.text)?.push(vote);
  return [...byText].map(([whole, own]) => {
    const text = shortened(whole);
    const vote = strongest(own);
    return vote
      ? { text, verdict: vote.rule.verdict, rule: vote.rule.id, reason: vote.reason }
      : { text, verdict: "allow" };
  });
}

/** The judgement that follows from the votes. `isApproved` is asked about asks only. */
export function decide(acts: Act[], votes: Vote[], isApproved: (vote: Vote) => boolean): Judgement {
  const open = votes.filter((vote) => vote.rule.verdict === "deny" || !isApproved(vote));
  const parts = partsOf(acts, open);
  const lead = strongest(open);
  if (!lead) {
    const rule = strongest(votes)?.rule;
    const approved = rule && {
      rule: rule.id,
      source: rule.source,
      reason: "a stored approval covers it",
    };
    return { verdict: "allow", ...approved, scopes: [], personOnly: false, parts };
  }
  const { verdict, id, source } = lead.rule;
  const shared = SCOPES.filter((scope) => open.every(({ rule }) => rule.scopes.includes(scope)));
  const scopes = verdict === "deny" ? [] : shared;
  if (verdict === "ask" && scopes[0] !== "once") scopes.unshift("once");
  const personOnly = open.some(({ rule }) => rule.personOnly === true);
  const others = new Map(
    open
      .filter(({ rule }) => verdict === "ask" && rule.id !== id)
      .map((vote) => [vote.rule.id, vote.reason]),
  );
  // The person allows the whole call, so they are told of every rule that asks.
  const reason = [lead.reason, ...[...others].map(([other, why]) => `also ${other}: ${why}`)].join(
    "; ",
  );
  return { verdict, rule: id, reason, source, scopes, personOnly, parts };
}
