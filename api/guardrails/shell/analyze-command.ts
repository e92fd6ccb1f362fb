// The entry to the shell analysis, which finds what a command would do without running any of it.
import { type Action, createUnclearAction, UNKNOWN } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import type { GuardedCall } from "../types.ts";
import { MAX_CHARS, ScriptAnalyzer, TooComplexError } from "./script-analyzer.ts";
import { literal, type ShellState, type Value, withVars } from "./state.ts";
import { SPLIT } from "./word-expander.ts";

export interface Analysis {
  actions: Action[];
  /** The command without the bodies of its heredocs. */
  code: string;
}

/** Returns every simple command that a shell command would run, with the files that each uses. */
export function analyzeCommand(source: string, context: CallContext): Analysis {
  if (source.length > MAX_CHARS) return createUnclearAnalysis(source, "it is too long");

  const analyzer = new ScriptAnalyzer(context);
  const { actions, heredocs } = analyzer;
  if (source.includes(UNKNOWN) || source.includes(SPLIT)) {
    actions.push(createUnclearAction(source, "it holds control characters"));
  }

  try {
    analyzer.analyzeScript(source, getInitialState(context.call));
    analyzer.analyzeUncalledFunctions();
  } catch (error) {
    actions.push(createUnclearAction(source, describeExceededLimit(error)));
  }

  const code = [...heredocs].reduce((rest, body) => rest.replace(body, ""), source);
  return { actions, code };
}

/** Creates the analysis of a command of which nothing can be said. */
export function createUnclearAnalysis(command: string, reason: string): Analysis {
  return { actions: [createUnclearAction(command, reason)], code: command };
}

function getInitialState(call: GuardedCall): ShellState {
  const { env } = call.arguments;
  const entries = typeof env === "object" && env ? Object.entries(env) : [];
  const values = entries.map(([name, text]): [string, Value] => [name, literal(String(text))]);

  const state = { dirs: [call.effects.cwd ?? call.dir], stack: [], vars: new Map(), exported: [] };
  return withVars(state, values, { exported: true });
}

/** Throws any error again that is not about a limit. */
function describeExceededLimit(error: unknown): string {
  if (error instanceof TooComplexError) return error.message;

  // The command made a stack or a string too large.
  if (error instanceof RangeError) return "it is too large";
  throw error;
}
