// The text of `/guardrails`.

import { isSmall } from "./rules/model-match.ts";
import type { GuardrailSettings, LoadedRules } from "./rules/rule.ts";
import { isDisabledBy } from "./rules/rule-book.ts";
import type { RuleInfo, SessionInfo, StoredApproval } from "./types.ts";

export interface Overview {
  session: SessionInfo;
  settings: GuardrailSettings;
  loaded: LoadedRules;
  rules: RuleInfo[];
  /** The approvals that hold in this session. */
  approvals: StoredApproval[];
  approvalsElsewhere: number;
  /** The approvals file, if it cannot be read. */
  damagedFile?: string;
}

/** Formats the mode, any warnings, the rules and the approvals as plain text. */
export function formatOverview(overview: Overview): string {
  const lines = [
    formatHeading(overview),
    ...formatWarnings(overview),
    "",
    "Rules:",
    ...formatRules(overview),
    "",
    ...formatApprovals(overview),
  ];

  // Commands and reasons come from models and bundles, and must not steer a terminal.
  return lines.map((line) => line.replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " ").trimEnd()).join("\n");
}

function formatHeading({ settings, session: { model } }: Overview): string {
  if (!settings.enabled) return "Guardrails are off, but for the core rules.";

  const heading = `Guardrails are on, in ${settings.mode} mode.`;
  if (!model) return heading;

  const size = isSmall(model, settings.small_models) ? "a small model" : "not a small model";
  return `${heading} ${model} is ${size}.`;
}

function formatWarnings({ settings, loaded, damagedFile }: Overview): string[] {
  const prefix = settings.enabled ? "Every tool call is denied until this is fixed" : "Mistake";
  const warnings = loaded.mistakes.map(({ text }) => `${prefix}: ${text}`);

  for (const entry of settings.disable) {
    if (loaded.rules.some((rule) => isDisabledBy(entry, rule))) continue;
    warnings.push(`guardrails.disable names ${entry}, which is no rule that can be disabled.`);
  }

  if (damagedFile) {
    const wayOut = "The next approval sets it aside.";
    warnings.push(`${damagedFile} is damaged and approves nothing. ${wayOut}`);
  }
  return warnings;
}

function formatRules({ rules, session }: Overview): string[] {
  const width = Math.max(...rules.map(({ id }) => id.length));

  return rules.map((rule) => {
    const isForDelegates = rule.id === "child-boundary" && rule.source === "core";
    const off = isForDelegates && !session.delegate ? "delegates only" : rule.off;

    const notes = [rule.source];
    if (rule.personOnly) notes.push("person only");
    if (off) notes.push(`off: ${off}`);

    const status = off ? "off" : rule.verdict;
    return `  ${rule.id.padEnd(width)}  ${status.padEnd(5)}  ${rule.reason} (${notes.join("; ")})`;
  });
}

function formatApprovals({ approvals, approvalsElsewhere }: Overview): string[] {
  const heading =
    approvals.length > 0
      ? "Approvals (remove one with /guardrails revoke ID):"
      : "No approvals hold here.";
  const lines = [heading, ...approvals.map(formatApproval)];

  if (approvalsElsewhere > 0)
    lines.push(`Other sessions and repositories have ${approvalsElsewhere}.`);
  return lines;
}

function formatApproval({ id, scope, rules, call }: StoredApproval): string {
  const line = `  ${id}  ${scope.padEnd(7)}  ${rules.map((rule) => rule.id).join(", ")}`;
  return call ? `${line}: ${call.text}` : line;
}
