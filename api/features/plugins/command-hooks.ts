// Hooks that are commands: each gets its event as JSON on stdin, and answers by its exit status and
// what it prints.

import { messageOf } from "../../base/errors.ts";
import type { Json } from "../../base/json.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { toolMatcher } from "../../guardrails/rules/tool-names.ts";
import { exitInWords } from "../../workspace/processes/tethered-process.ts";
import { checkObject, checkText } from "./checks.ts";
import { type HookConfig, readHooks } from "./hook-config.ts";
import { canDeny, RESULT_KEYS, type RegisteredHook, type ReportProblem } from "./hooks.ts";
import type { Context, HookEvents, HookName } from "./plugin.ts";

const MAX_OUTPUT_CHARS = 1_000_000;
const DENY_EXIT_CODE = 2;
const SHELL_TOOLS = ["execute", "task_create"];

interface CommandResult {
  /** An exit code, or how else it ended. */
  status: number | string;
  stdout: string;
  stderr: string;
}

/** Creates the hooks under `hooks` in config.yml. One with a mistake is reported and left out. */
export function createCommandHooks(session: LiveSession, report: ReportProblem): RegisteredHook[] {
  return readHooks(session.config, report).map((config) => createHook(session, config));
}

function createHook(session: LiveSession, config: HookConfig): RegisteredHook {
  const { argv, tools, settings, ...hook } = config;
  const matchesTool = tools ? toolMatcher(tools) : undefined;

  function appliesTo(event: HookEvents[HookName]): boolean {
    if (!matchesTool || !("call" in event)) return true;
    return matchesTool(event.call.name, SHELL_TOOLS.includes(event.call.name));
  }

  return {
    ...hook,
    plugin: "hooks",
    async run(event, context) {
      if (!appliesTo(event)) return undefined;

      const { sessionId: session_id, dir, model, usage, signal } = context;
      const input = { hook: hook.name, session_id, dir, model, usage, settings, ...event };
      const result = await runCommand(session, argv, input, signal);
      return applyResult(hook.name, result, context);
    },
  };
}

async function runCommand(
  session: LiveSession,
  argv: string[],
  input: object,
  signal: AbortSignal,
): Promise<CommandResult> {
  const child = session.workspace.startProgram(argv);
  let stdout = "";

  try {
    const status = await new Promise<number | string>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        if (stdout.length > MAX_OUTPUT_CHARS) return;
        stdout += text;
        if (stdout.length > MAX_OUTPUT_CHARS) {
          reject(new Error(`It printed over ${MAX_OUTPUT_CHARS} characters.`));
        }
      });

      child.stdin.end(`${JSON.stringify(input)}\n`);
      void child.exited.then(resolve);
    });
    return { status, stdout: stdout.trim(), stderr: child.stderr() };
  } finally {
    await child.stop();
  }
}

/** Does what a command's output asks of the context, and returns the rest as the hook's result. */
function applyResult(
  name: HookName,
  { status, stdout, stderr }: CommandResult,
  context: Context,
): Json | undefined {
  if (status === DENY_EXIT_CODE && canDeny(name)) {
    return { deny: stderr || "The hook gave no reason." };
  }
  if (status !== 0) throw new Error(`It ${exitInWords(status, stderr)}`);
  if (!stdout) return undefined;
  // Where a hook can deny, stray text might hide a denial. Elsewhere it is only chatter.
  if (!canDeny(name) && !stdout.startsWith("{")) return undefined;

  const output = parseOutput(stdout);
  const keys = [...(RESULT_KEYS[name] ?? []), "notify", "steer", "stop_turn"];
  const { notify, steer, stop_turn, ...result } = checkObject("Its output", output, keys);

  if (notify) context.notify(checkText("notify", notify));
  if (steer) context.steer(checkText("steer", steer));
  if (stop_turn) context.stopTurn(checkText("stop_turn", stop_turn));
  return result;
}

function parseOutput(stdout: string): unknown {
  try {
    return JSON.parse(stdout);
  } catch (error) {
    const rule = "It must print one JSON object or nothing; send other text to stderr.";
    throw new Error(`${rule} ${messageOf(error)}`);
  }
}
