import { messageOf } from "../../base/errors.ts";
import type { Mapping } from "../../bundles/records.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { toolMatcher } from "../../guardrails/rules/tool-names.ts";
import { exitInWords } from "../../workspace/processes/tethered-process.ts";
import { checkObject, checkText } from "./checks.ts";
import { type HookEntry, readHooks } from "./hook-entries.ts";
import { canDeny, RESULT_KEYS, type RegisteredHook } from "./hooks.ts";
import type { Context, HookName } from "./plugin.ts";
import type { Problem } from "./plugin-sources.ts";

const OUTPUT_CHARACTERS = 1_000_000;
const DENYING_EXIT = 2;
const SHELL_TOOLS = ["execute", "task_create"];

interface Ran {
  status: number | string;
  stdout: string;
  stderr: string;
}

async function runCommand(
  argv: string[],
  input: object,
  session: LiveSession,
  signal: AbortSignal,
): Promise<Ran> {
  const child = session.workspace.startProgram(argv);
  let stdout = "";
  try {
    const status = await new Promise<number | string>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        if (stdout.length > OUTPUT_CHARACTERS) return;
        stdout += text;
        if (stdout.length > OUTPUT_CHARACTERS)
          reject(new Error(`It printed over ${OUTPUT_CHARACTERS} characters.`));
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
function act(
  name: HookName,
  { status, stdout, stderr }: Ran,
  context: Context,
): Mapping | undefined {
  if (status === DENYING_EXIT && canDeny(name))
    return { deny: stderr || "The hook gave no reason." };
  if (status !== 0) throw new Error(`It ${exitInWords(status, stderr)}`);
  // Where a hook can deny, stray text might hide a denial. Elsewhere it is only a program's chatter.
  if (!stdout || (!canDeny(name) && !stdout.startsWith("{"))) return undefined;
  let output: unknown;
  try {
    output = JSON.parse(stdout);
  } catch (error) {
    throw new Error(
      `It must print one JSON object or nothing; send other text to stderr. ${messageOf(error)}`,
    );
  }
  const keys = [...(RESULT_KEYS[name] ?? []), "notify", "steer", "stop_turn"];
  const { notify, steer, stop_turn, ...result } = checkObject("Its output", output, keys);
  if (notify) context.notify(checkText("notify", notify));
  if (steer) context.steer(checkText("steer", steer));
  if (stop_turn) context.stopTurn(checkText("stop_turn", stop_turn));
  return result;
}

function hookOf(
  session: LiveSession,
  { argv, tools, settings, ...hook }: HookEntry,
): RegisteredHook {
  const applies = tools && toolMatcher(tools);
  return {
    ...hook,
    plugin: "hooks",
    async run(event, context) {
      if (
        "call" in event &&
        applies &&
        !applies(event.call.name, SHELL_TOOLS.includes(event.call.name))
      )
        return undefined;
      const { sessionId: session_id, dir, model, usage, signal } = context;
      const input = { hook: hook.name, session_id, dir, model, usage, settings, ...event };
      return act(hook.name, await runCommand(argv, input, session, signal), context);
    },
  };
}

/** The commands under `hooks` in config.yml. */
export function commandHooks(
  session: LiveSession,
  report: (problem: Problem) => void,
): RegisteredHook[] {
  return readHooks(session.config, report).map((entry) => hookOf(session, entry));
}
