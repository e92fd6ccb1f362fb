// Which hooks there are, and what each may return.
import { isObject } from "../../base/json.ts";
import { checkObject, checkText } from "./checks.ts";
import type { Context, HookEvents, HookName, HookResults } from "./plugin.ts";
import type { RunOptions } from "./plugin-context.ts";

export const HOOK_TIMEOUT_SECONDS = 30;

export const HOOK_NAMES = [
  "session_start",
  "session_end",
  "before_turn",
  "after_turn",
  "before_generation",
  "after_generation",
  "before_tool_call",
  "after_tool_call",
] as const satisfies readonly HookName[];

/** All that any hook can return. */
export type HookResult = HookResults["before_tool_call"] &
  HookResults["after_tool_call"] &
  HookResults["after_turn"];

/** The keys that each hook may return. What the other hooks return is ignored. */
export const RESULT_KEYS: Partial<Record<HookName, ReadonlyArray<keyof HookResult>>> = {
  before_turn: ["deny"],
  before_generation: ["deny"],
  before_tool_call: ["deny", "ask", "rewrite"],
  after_tool_call: ["text"],
  after_turn: ["answer"],
};

/** A plugin's hook, or a command from the config. */
export interface RegisteredHook extends RunOptions {
  name: HookName;
  /** What a denial gives as its rule, and a notice as its source. */
  rule: string;
  /** Whether its failure counts as a denial. */
  required: boolean;
  run(event: HookEvents[HookName], context: Context): unknown;
}

/** A mistake in the set-up. One in something required denies every tool call until it is mended. */
export interface SetupProblem {
  text: string;
  required: boolean;
}

export type ReportProblem = (problem: SetupProblem) => void;

export function canDeny(name: HookName): boolean {
  return name.startsWith("before_");
}

/**
 * Checks what a hook has returned. A result that is not understood throws, because `return false`
 * must pass neither for a denial nor for consent.
 */
export function parseHookResult(name: HookName, given: unknown): HookResult {
  const keys = RESULT_KEYS[name];
  if (!keys || given === undefined || given === null) return {};

  const fields = checkObject("What it returns", given, keys);
  const result: HookResult = {};
  for (const key of keys) {
    const value = fields[key];
    if (value === undefined || value === null) continue;

    const isAnyStringValid = key === "text" || key === "answer";
    if (key === "rewrite") result.rewrite = parseRewrite(value);
    else if (isAnyStringValid && typeof value === "string") result[key] = value;
    else result[key] = checkText(key, value);
  }
  return result;
}

function parseRewrite(given: unknown): HookResult["rewrite"] {
  const { name, arguments: args } = checkObject("rewrite", given, ["name", "arguments"]);
  if (args !== undefined && !isObject(args)) {
    throw new Error("rewrite.arguments must be an object.");
  }

  const rewrite: HookResult["rewrite"] = {};
  if (name !== undefined) rewrite.name = checkText("rewrite.name", name);
  // The arguments take the form that the log will hold, so that what is judged is what runs.
  if (args) rewrite.arguments = JSON.parse(JSON.stringify(args));
  return rewrite;
}
