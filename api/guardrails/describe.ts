import type { Approval, RuleInfo } from "./types.ts";

export interface Overview {
  heading: string;
  warnings: string[];
  rules: RuleInfo[];
  /** Those that hold in this session. */
  approvals: Approval[];
  elsewhere: number;
}

/** Commands and reasons come from models and bundles: they stay on one line and cannot steer a terminal. */
function plain(line: string): string {
  return line.replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " ").trimEnd();
}

function ruleLine(
  { id, verdict, reason, source, personOnly, off }: RuleInfo,
  width: number,
): string {
  const notes = [source, ...(personOnly ? ["person only"] : []), ...(off ? [`off: ${off}`] : [])];
  return `  ${id.padEnd(width)}  ${(off ? "off" : verdict).padEnd(4)}  ${reason} (${notes.join("; ")})`;
}

function approvalLine({ id, scope, rules, call }: Approval): string {
  return `  ${id}  ${scope.padEnd(7)}  ${rules.map((rule) => rule.id).join(", ")}${call ? `: ${call.text}` : ""}`;
}

/** The text of `/guardrails`. */
export function describe({ heading, warnings, rules, approvals, elsewhere }: Overview): string {
  const width = Math.max(...rules.map(({ id }) => id.length));
  return [
    heading,
    ...warnings,
    "",
    "Rules:",
    ...rules.map((rule) => ruleLine(rule, width)),
    "",
    approvals.length > 0
      ? "Approvals (remove one with /guardrails revoke ID):"
      : "No approvals hold here.",
    ...approvals.map(approvalLine),
    ...(elsewhere > 0 ? [`Other sessions and repositories have ${elsewhere}.`] : []),
  ]
    .map(plain)
    .join("\n");
}
