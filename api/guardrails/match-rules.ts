import { resolve } from "node:path";
import type { CpuLimit } from "../base/cpu-limit.ts";
import type { Action, FileAccess, Operation } from "./action.ts";
import type { CallContext } from "./call-context.ts";
import { liftsAsk } from "./rules/allow-rules.ts";
import type { Rule } from "./rules/rule.ts";
import { asksInSandbox } from "./rules/sandbox-rules.ts";
import { type Analysis, analyzeCommand, createUnclearAnalysis } from "./shell/analyze-command.ts";

/** A rule that objects to one action of a call. */
export interface RuleMatch {
  rule: Rule;
  action: Action;
  reason: string;
  /** The `allow` rule that lifts the objection. */
  liftedBy?: Rule;
}

/** Both are far above what any real input takes. */
const ANALYSIS_LIMIT_MS = 2000;
const CUSTOM_RULES_LIMIT_MS = 500;

/** A short command with no expansion, loop or pattern is spared the cost of a time limit. */
const PLAIN_COMMAND = /^(?![\s\S]*\b(do|xargs|find)\b)[^$({[*?`]{0,500}$/;
/** Tools that read everything under a folder. */
const SEARCH_TOOLS = ["grep"];
const LISTING_TOOLS = ["glob"];
/** What a heredoc gives these programs is a message or the content of a file, not code. */
const TAKE_PROSE = ["git", "gh", "cat", "tee"];

const PROSE_OPTION = /^(-a?m|--(message|body|notes))$/;

/**
 * Returns what a call would do, and which rules object to which part of it, in the rules' order.
 */
export function matchRules(
  rules: Rule[],
  context: CallContext,
  limit: CpuLimit,
): { actions: Action[]; matches: RuleMatch[] } {
  const { command } = context.call.effects;
  const shipped = rules.filter(isShipped);
  const custom = rules.filter((rule) => !isShipped(rule));

  const matched = new Map<Rule, Action[]>();
  let analysis: Analysis = { actions: [], code: "" };
  const check = (list: Rule[]): void => {
    for (const rule of list) matched.set(rule, findMatchingActions(rule, analysis, context));
  };
  const analyzeAndCheck = (): void => {
    analysis = analyzeCall(context);
    check(shipped);
  };

  if (command === undefined || PLAIN_COMMAND.test(command)) {
    analyzeAndCheck();
  } else if (!limit.run(ANALYSIS_LIMIT_MS, analyzeAndCheck)) {
    analysis = createUnclearAnalysis(command, "it takes too long to read");
    check(shipped);
  }
  if (custom.length > 0) limit.run(CUSTOM_RULES_LIMIT_MS, () => check(custom));

  const { actions } = analysis;
  const unchecked = custom.filter((rule) => !matched.has(rule));
  const allowRules = custom.filter(({ verdict }) => verdict === "allow");

  const matches = rules.flatMap((rule): RuleMatch[] => {
    if (rule === unchecked[0]) return matchTimedOutRule(rule, unchecked, actions);
    if (rule.verdict === "allow") return [];

    return (matched.get(rule) ?? []).map((action) => {
      const liftedBy = allowRules.find(
        (allow) => matched.get(allow)?.includes(action) && liftsAsk(allow, rule, action, context),
      );
      return { ...createMatch(rule, action), liftedBy };
    });
  });
  return { actions, matches };
}

function isShipped({ source }: Rule): boolean {
  return source === "core" || source === "built-in";
}

function createMatch(rule: Rule, action: Action): RuleMatch {
  const detail = rule.id === "unclear-command" ? action.unclearReason : undefined;
  return { rule, action, reason: detail ? `${rule.reason}: ${detail}` : rule.reason };
}

/** Neither the slow rule nor those after it were checked, so the strictest of them decides. */
function matchTimedOutRule(slow: Rule, unchecked: Rule[], actions: Action[]): RuleMatch[] {
  const verdict = unchecked.some((other) => other.verdict === "deny") ? "deny" : "ask";
  const rule: Rule = { ...slow, verdict, scopes: ["once"] };

  const reason = `the pattern of rule ${slow.id} took too long on this call; make it simpler`;
  return actions.map((action) => ({ rule, action, reason }));
}

function analyzeCall(context: CallContext): Analysis {
  // An analysis that was cut short has left its planned links behind.
  context.disk.reset();

  const { tool, effects } = context.call;
  const { command, reads = [], writes = [] } = effects;
  const shell = command === undefined ? undefined : analyzeCommand(command, context);

  const reading = LISTING_TOOLS.includes(tool) ? "list" : "read";
  const actions = [
    ...(shell?.actions ?? []),
    ...reads.map((path) => createFileAction(path, reading, context)),
    ...writes.map((path) => createFileAction(path, "write", context)),
  ];
  if (actions.length === 0) actions.push({ text: command ?? tool, accesses: [], readOnly: false });

  return { actions, code: shell?.code ?? "" };
}

function createFileAction(path: string, operation: Operation, { call, disk }: CallContext): Action {
  const access: FileAccess = {
    operation,
    path: resolve(call.dir, path),
    real: disk.real(path.startsWith("/") ? path : `${call.dir}/${path}`),
    depth: SEARCH_TOOLS.includes(call.tool) ? "all" : undefined,
  };
  return { text: `${operation} ${path}`, accesses: [access], readOnly: operation !== "write" };
}

function findMatchingActions(rule: Rule, analysis: Analysis, context: CallContext): Action[] {
  const candidates = selectByPattern(rule, analysis, context);
  const matching = candidates.filter((action) => rule.applies(action, context));

  const { sandbox } = context.call;
  if (!sandbox || !isShipped(rule) || rule.verdict !== "ask") return matching;
  return matching.filter((action) => asksInSandbox(rule, action, context, sandbox));
}

function selectByPattern(
  { pattern, verdict }: Rule,
  { actions, code }: Analysis,
  context: CallContext,
): Action[] {
  if (!pattern) return actions;

  // To allow, a pattern must match the very command, and not its input or its neighbours.
  if (verdict === "allow") {
    return actions.filter(({ text, command }) => {
      if (!command) return false;
      return pattern.test(text) || pattern.test([command.program, ...command.args].join(" "));
    });
  }

  const matching = actions.filter((action) =>
    getSpellings(action).some((text) => pattern.test(text)),
  );
  if (matching.length > 0 || context.call.effects.command === undefined) return matching;

  // A pattern may span commands, as `curl.*\| *sh` does.
  return pattern.test(code) ? actions : [];
}

/** A pattern is tried on the command as it would run, as it was written, and on its input. */
function getSpellings({ text, command }: Action): string[] {
  if (!command) return [];

  const { program, git, input } = command;
  const args = git ? [git.subcommand, ...git.args] : command.args;
  const takesProse = TAKE_PROSE.includes(program);

  if (takesProse && text.includes("<<")) {
    const withoutProse = args.filter((_arg, index) => !PROSE_OPTION.test(args[index - 1] ?? ""));
    return [[program, ...withoutProse].join(" ")];
  }

  const spellings = [[program, ...args].join(" "), text];
  if (input && !takesProse) spellings.push(input);
  return spellings;
}
