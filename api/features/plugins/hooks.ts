import { messageOf } from "../../base/errors.ts";
import { isMapping } from "../../bundles/records.ts";
import { checkObject, checkText } from "./checks.ts";
import { type Engine, invoke, type Occasion } from "./context.ts";
import type { Context, HookEvents, HookName, HookResults } from "./plugin.ts";

export const HOOK_SECONDS = 30;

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

export const RESULT_KEYS: Partial<Record<HookName, ReadonlyArray<keyof HookResult>>> = {
  before_turn: ["deny"],
  before_generation: ["deny"],
  before_tool_call: ["deny", "ask", "rewrite"],
  after_tool_call: ["text"],
  after_turn: ["answer"],
};

export const canDeny = (name: HookName): boolean => name.startsWith("before_");

/** A plugin's hook, or a command from the config. */
export interface RegisteredHook {
  name: HookName;
  /** Whose data and cards its context uses. */
  plugin: string;
  /** What a denial gives as its rule, and a notice as its source. */
  rule: string;
  required: boolean;
  timeout: number;
  run(event: HookEvents[HookName], context: Context): unknown;
}

function rewriteOf(given: unknown): HookResult["rewrite"] {
  const { name, arguments: args } = checkObject("rewrite", given, ["name", "arguments"]);
  if (args !== undefined && !isMapping(args))
    throw new Error("rewrite.arguments must be an object.");
  return {
    ...(name !== undefined && { name: checkText("rewrite.name", name) }),
    // As the log will hold them, so that what is judged is what runs.
    ...(args && { arguments: JSON.parse(JSON.stringify(args)) }),
  };
}

/** A result that is not understood is a failure: `return false` must not pass for a denial, or for consent. */
function resultOf(name: HookName, given: unknown): HookResult {
  const keys = RESULT_KEYS[name];
  if (!keys || given === undefined || given === null) return {};
  const fields = checkObject("What it returns", given, keys);
  const result: HookResult = {};
  for (const key of keys) {
    const value = fields[key];
    if (value === undefined || value === null) continue;
    if (key === "rewrite") result.rewrite = rewriteOf(value);
    else if (typeof value === "string" && (key === "text" || key === "answer")) result[key] = value;
    else result[key] = checkText(key, value);
  }
  return result;
}

/** Runs one hook. A failure is a notice, and for a required hook a denial too. Throws only for an interruption. */
export async function runHook(
  engine: Engine,
  hook: RegisteredHook,
  event: HookEvents[HookName],
  occasion: Occasion,
): Promise<HookResult> {
  const { session } = engine;
  try {
    const returned = await invoke(engine, hook, occasion, (context) =>
      hook.run(structuredClone(event), context),
    );
    return resultOf(hook.name, returned);
  } catch (error) {
    occasion.signal?.throwIfAborted();
    const text = `The ${hook.name} hook ${hook.rule} failed: ${messageOf(error)}`;
    session.log.warn({ session: session.state.id, err: error }, text);
    if (!session.released.aborted) {
      session.commit([
        { type: "notice", turn_id: occasion.turnId, code: "hook_failed", text, level: "warn" },
      ]);
    }
    return hook.required ? { deny: `This required hook failed: ${messageOf(error)}` } : {};
  }
}
