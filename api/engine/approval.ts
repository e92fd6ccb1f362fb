// Whether a tool call may run: the guardrails' judgement, and the question that they may lead to.

import { messageOf } from "../base/errors.ts";
import { sha256Hex } from "../base/hash.ts";
import type { EventDraft } from "../contract/events.ts";
import type { ToolCall } from "../contract/messages.ts";
import type { Answer, Approval, Effect } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import type { GuardedCall, Judgement, Scope, SessionInfo } from "../guardrails/types.ts";
import { NOBODY_ANSWERS } from "../session/denials.ts";
import type { SessionState } from "../session/state.ts";
import { BUILT_IN_TOOLS } from "../tools/built-in-tools.ts";
import type { PreparedCall } from "../tools/tool.ts";
import type { CallReview, NewQuestion, TurnRun } from "./feature.ts";

const MAX_PREVIEW_CHARACTERS = 20_000;

const ALLOW_OPTIONS: Record<Scope, { label: string; effect: Effect }> = {
  once: { label: "Allow once", effect: "permit" },
  session: { label: "Allow for this session", effect: "permit_wide" },
  repo: { label: "Allow in this repository", effect: "permit_wide" },
  rule: { label: "Allow this rule in this repository", effect: "permit_wide" },
};

/**
 * Puts a call to the guardrails and, if they or a feature's review ask, to a person.
 * Returns what the model is told of a denial, or nothing when the call may run.
 */
export async function approveCall(
  run: TurnRun,
  call: ToolCall,
  prepared: PreparedCall,
  reviewAsk?: CallReview["ask"],
): Promise<string | undefined> {
  const { session } = run;

  // A plugin's tool runs outside the sandbox.
  const isFromPlugin = session.tools().get(call.name)?.fromPlugin;
  const isBuiltIn = BUILT_IN_TOOLS.includes(call.name) && !isFromPlugin;
  const runsInSandbox = isBuiltIn && !prepared.effects.leavesSandbox;
  const guarded: GuardedCall = {
    tool: call.name,
    arguments: call.arguments,
    effects: prepared.effects,
    ...sessionInfo(session.state),
    sandbox: runsInSandbox ? session.workspace.sandbox : undefined,
  };
  let approvedKey: string | undefined;

  // Judged again after an approval, which may have waited for days while rules and links changed.
  for (;;) {
    const judgement = await judgeCall(run, guarded, reviewAsk);
    if (judgement.verdict === "allow") return undefined;
    if (judgement.verdict === "deny") return formatDenial(judgement);

    const approval = await describeCall(call, prepared, judgement, guarded.dir);
    const key = createQuestionKey(call, prepared, judgement, approval);
    if (key === approvedKey) return undefined;

    const answer = await session.ask(run.id, key, createQuestion(approval, judgement), run.signal);
    if (answer === NOBODY_ANSWERS) return formatUnattendedDenial(approval);

    const chosen = session.state.turn?.approvedScopes.get(key);
    const scope = getOfferedScopes(judgement).find((offered) => offered === chosen);
    if (!scope) return formatRefusal(answer);

    if (scope !== "once") await (await session.guardrails()).approve(guarded, judgement, scope);
    approvedKey = key;
  }
}

/** Returns what the guardrails may know about a session. */
export function sessionInfo({ dir, id, setup, parentId }: SessionState): SessionInfo {
  return {
    dir,
    sessionId: id,
    model: setup.model,
    alias: setup.model_alias,
    delegate: parentId !== undefined,
    worktree: setup.worktree?.path,
  };
}

/** Returns what the model is told of a call that a rule denied. */
export function formatDenial({
  rule = "",
  reason = "",
}: Pick<Judgement, "rule" | "reason">): string {
  return `Denied by the rule ${rule}: ${reason}`;
}

function formatUnattendedDenial({ rule, reason }: Approval): string {
  return `Denied: the rule ${rule} needs a person's approval. ${reason}\n${NOBODY_ANSWERS.text}`;
}

function formatRefusal({ text }: Answer): string {
  return text ? `The user denied this call: ${text}` : "The user denied this call.";
}

async function judgeCall(
  run: TurnRun,
  guarded: GuardedCall,
  reviewAsk: CallReview["ask"],
): Promise<Judgement> {
  const { session } = run;
  const guardrails = await session.guardrails();
  const toolNames = [...session.tools().keys()];

  const judgement = await guardrails.judge(guarded, toolNames).catch(denyIfConfigIsBroken);
  if (judgement.typos) warnOfMisspeltRules(run, judgement.typos);

  if (guarded.effects.leavesSandbox && session.state.setup.token_limits) {
    const reason = "a confined token's session never leaves its sandbox";
    return { ...judgement, verdict: "deny", rule: "outside-sandbox", reason };
  }

  // No rule, stored approval or setting lets a command out of the sandbox unasked.
  if (guarded.effects.leavesSandbox && judgement.verdict !== "deny") return askToLeave(judgement);

  if (judgement.verdict !== "allow" || !reviewAsk) return judgement;
  if (!session.config.latest().guardrails.enabled) return judgement;
  return { ...judgement, ...reviewAsk, verdict: "ask", scopes: ["once"] };
}

function askToLeave(judgement: Judgement): Judgement {
  const warning =
    "It would run outside the sandbox with your full rights, as would any script or config " +
    "that the session has written and that it uses.";
  const reason = judgement.verdict === "ask" ? `${warning} ${judgement.reason}` : warning;

  const rule = "outside-sandbox";
  return { ...judgement, verdict: "ask", rule, reason, scopes: ["once"], personOnly: true };
}

/** While the config cannot be read, nobody knows what its rules say. */
function denyIfConfigIsBroken(error: unknown): Judgement {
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

/** Warns, once a turn, that a call passes which a rule may have been meant to stop. */
function warnOfMisspeltRules(run: TurnRun, warnings: string[]): void {
  const createNotice = (text: string): EventDraft => {
    return { type: "notice", turn_id: run.id, code: "guardrail_slip", level: "warn", text };
  };

  const unreported = warnings.filter((text) => !run.session.state.warnings.includes(text));
  run.commit(unreported.map(createNotice));
}

async function describeCall(
  call: ToolCall,
  prepared: PreparedCall,
  { rule = "", reason = "" }: Judgement,
  sessionFolder: string,
): Promise<Approval> {
  const { command, cwd, reads = [], writes = [] } = prepared.effects;
  const paths = [...writes, ...reads];

  const hasEffects = command !== undefined || paths.length > 0;
  const preview = hasEffects ? await getPreview(prepared) : JSON.stringify(call.arguments, null, 2);

  return {
    tool: call.name,
    command,
    cwd: cwd === sessionFolder ? undefined : cwd,
    paths: paths.length > 0 ? paths : undefined,
    preview: preview ? shortenPreview(preview) : undefined,
    rule,
    reason,
  };
}

async function getPreview(prepared: PreparedCall): Promise<string | undefined> {
  try {
    return await prepared.preview?.();
  } catch (error) {
    // The person is still asked. Why an edit fails tells what is in the file, which may be what
    // the rule guards.
    return `As things stand, this call would fail: ${messageOf(error)}`;
  }
}

function shortenPreview(preview: string): string {
  const excess = preview.length - MAX_PREVIEW_CHARACTERS;
  if (excess <= 0) return preview;

  return `${preview.slice(0, MAX_PREVIEW_CHARACTERS)}\n[${excess} more characters]`;
}

/** Stored questions carry this key, so what it is made of must not change. */
function createQuestionKey(
  call: ToolCall,
  prepared: PreparedCall,
  judgement: Judgement,
  approval: Approval,
): string {
  const subject: unknown[] = [call.name, call.arguments, judgement.rule];

  // What is allowed is the diff that was shown. Once the file has changed, the same arguments may
  // make another.
  if (prepared.preview) subject.push(approval.preview);

  const hash = sha256Hex(JSON.stringify(subject));
  return `approval:${call.id}:${hash.slice(0, 16)}`;
}

function getOfferedScopes({ scopes }: Judgement): Scope[] {
  return [...new Set<Scope>(["once", ...scopes])];
}

function createQuestion(approval: Approval, judgement: Judgement): NewQuestion {
  const scopes = getOfferedScopes(judgement);
  const allowing = scopes.map((scope) => ALLOW_OPTIONS[scope]);

  return {
    kind: "approval",
    text: formatApproval(approval),
    options: [...allowing.map(({ label }) => label), "Deny"],
    effects: [...allowing.map(({ effect }) => effect), "deny"],
    scopes,
    multi_select: false,
    allow_freeform: false,
    person_only: judgement.personOnly || undefined,
    approval,
  };
}

function formatApproval(approval: Approval): string {
  const { tool, command, cwd, paths = [], preview, rule, reason } = approval;
  const subject = command === undefined ? [tool, ...paths].join(" ") : "this command";

  const paragraphs = [`Allow ${subject}?`, command, cwd && `In ${cwd}`, preview];
  return [...paragraphs, `Rule ${rule}: ${reason}`].filter(Boolean).join("\n\n");
}
