import { createHash } from "node:crypto";
import { messageOf } from "../base/errors.ts";
import type { ToolCall } from "../contract/messages.ts";
import type { Approval, Effect } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import type { GuardedCall, Judgement, Scope, SessionInfo } from "../guardrails/types.ts";
import type { SessionState } from "../session/state.ts";
import type { PreparedCall } from "../tools/tool.ts";
import type { CallReview, NewQuestion, TurnRun } from "./feature.ts";

const PREVIEW_CHARACTERS = 20_000;
const DENY = "Deny";
const ALLOW: Record<Scope, [label: string, effect: Effect]> = {
  once: ["Allow once", "permit"],
  session: ["Allow for this session", "permit_wide"],
  repo: ["Allow in this repository", "permit_wide"],
  rule: ["Allow this rule in this repository", "permit_wide"],
};

/** The person is still asked: why an edit fails tells what is in the file, which may be what the rule guards. */
function wouldFail(error: unknown): string {
  return `As things stand, this call would fail: ${messageOf(error)}`;
}

async function approvalOf(
  call: ToolCall,
  prepared: PreparedCall,
  judgement: Judgement,
  dir: string,
): Promise<Approval> {
  const { command, cwd, reads = [], writes = [] } = prepared.effects;
  const paths = [...writes, ...reads];
  const plain = command === undefined && paths.length === 0;
  const whole = plain
    ? JSON.stringify(call.arguments, null, 2)
    : ((await prepared.preview?.().catch(wouldFail)) ?? "");
  const left = whole.length - PREVIEW_CHARACTERS;
  return {
    tool: call.name,
    command,
    cwd: cwd === dir ? undefined : cwd,
    paths: paths.length > 0 ? paths : undefined,
    preview:
      left > 0
        ? `${whole.slice(0, PREVIEW_CHARACTERS)}\n[${left} more characters]`
        : whole || undefined,
    rule: judgement.rule ?? "",
    reason: judgement.reason ?? "",
  };
}

function questionFor(approval: Approval, { scopes, personOnly }: Judgement): NewQuestion {
  const { tool, command, cwd, paths, preview, rule, reason } = approval;
  const offered = [...new Set<Scope>(["once", ...scopes])];
  const allows = offered.map((scope) => ALLOW[scope]);
  const what =
    command === undefined ? `Allow ${[tool, ...(paths ?? [])].join(" ")}?` : "Allow this command?";
  return {
    kind: "approval",
    text: [what, command, cwd && `In ${cwd}`, preview, `Rule ${rule}: ${reason}`]
      .filter(Boolean)
      .join("\n\n"),
    options: [...allows.map(([label]) => label), DENY],
    effects: [...allows.map(([, effect]) => effect), "deny"],
    scopes: offered,
    multi_select: false,
    allow_freeform: false,
    person_only: personOnly || undefined,
    approval,
  };
}

export function sessionInfo({ dir, id, setup, parentId }: SessionState): SessionInfo {
  return {
    dir,
    sessionId: id,
    model: setup.model,
    alias: setup.model_alias,
    delegate: parentId !== undefined,
  };
}

/** Puts a call to the guardrails and, if they or a review ask, to a person. Returns why it may not run, if it may not. */
export async function approveCall(
  run: TurnRun,
  call: ToolCall,
  prepared: PreparedCall,
  asked?: CallReview["ask"],
): Promise<string | undefined> {
  const { session } = run;
  const guardrails = await session.guardrails();
  const guarded: GuardedCall = {
    tool: call.name,
    arguments: call.arguments,
    effects: prepared.effects,
    ...sessionInfo(session.state),
  };
  let approved: string | undefined;
  // Judged again after an approval: it may have waited for days, while rules and links changed.
  for (;;) {
    let judgement = await guardrails
      .judge(guarded, [...session.tools().keys()])
      .catch(deniedIfUnreadable);
    if (judgement.slips) warnOfSlips(run, judgement.slips);
    if (judgement.verdict === "allow" && asked && session.config.latest().guardrails.enabled) {
      judgement = { ...judgement, ...asked, verdict: "ask", scopes: ["once"] };
    }
    if (judgement.verdict === "deny")
      return denial({ rule: judgement.rule ?? "", reason: judgement.reason ?? "" });
    if (judgement.verdict === "allow") return undefined;
    const approval = await approvalOf(call, prepared, judgement, guarded.dir);
    // What is allowed is the diff that was shown. Once the file has changed, the same arguments may make another.
    const shown = prepared.preview ? [approval.preview] : [];
    const subject = JSON.stringify([call.name, call.arguments, judgement.rule, ...shown]);
    if (subject === approved) return undefined;

    const askedBy = `approval:${call.id}:${createHash("sha256").update(subject).digest("hex").slice(0, 16)}`;
    const question = questionFor(approval, judgement);
    const answer = await session.ask(run.id, askedBy, question, run.signal);
    const chosen = session.state.turn?.approvedScopes.get(askedBy);
    const scope = (["once", ...judgement.scopes] as const).find((offered) => offered === chosen);
    if (!scope) return `The user denied this call${answer.text ? `: ${answer.text}` : "."}`;
    if (scope !== "once") await guardrails.approve(guarded, judgement, scope);
    approved = subject;
  }
}

/** Once a turn, as a call passes that a rule may have been meant to stop. */
function warnOfSlips(run: TurnRun, slips: string[]): void {
  const { session, id: turn_id } = run;
  const untold = slips.filter((text) => !session.state.warnings.includes(text));
  run.commit(
    untold.map((text) => ({
      type: "notice",
      turn_id,
      code: "guardrail_slip",
      level: "warn",
      text,
    })),
  );
}

/** While the config cannot be read, nobody knows what its rules say. */
function deniedIfUnreadable(error: unknown): Judgement {
  if (!(error instanceof Refusal && error.code === "bad_config")) throw error;
  return {
    verdict: "deny",
    rule: "broken-config",
    reason: error.message,
    scopes: [],
    personOnly: true,
    parts: [],
  };
}

export function denial({ rule, reason }: { rule: string; reason: string }): string {
  return `Denied by the rule ${rule}: ${reason}`;
}
