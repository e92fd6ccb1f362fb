import * as z from "zod";
import { messageOf } from "../base/errors.ts";
import { waitForOwnRound } from "../base/own-round.ts";
import { MAX_TIMER_MS } from "../base/time-limit.ts";
import type { CommandExit, RunningCommand } from "../workspace/processes/command.ts";
import { compactSchema } from "./arguments.ts";
import { takeOutput } from "./command-output.ts";
import { getOutputLimit } from "./cut-output.ts";
import { resolveCwd } from "./file-access.ts";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "./tool.ts";

/** A command younger than this is waited for even when a message has arrived: most end sooner. */
const STEER_GRACE_MS = 3000;
/** The longest `timeout` that a call gets, unless the config's own is longer. */
const MAX_TIMEOUT_SECONDS = 3600;

const parameters = z.object({
  command: z.string().min(1),
  cwd: z.string().optional(),
  timeout: z.number().optional(),
  outside_sandbox: z
    .boolean()
    .optional()
    .describe("Run it with the user's full rights. A person must approve it each time."),
});
export type ExecuteArgs = z.infer<typeof parameters>;

/**
 * Takes over a command that is still running, and returns the text for the model. If it throws,
 * the command is ended.
 */
export type HandOff = (
  running: RunningCommand,
  args: ExecuteArgs,
  context: ToolContext,
) => string | Promise<string>;

/** Creates the tool that runs a command. Without `handOff`, one that takes too long is killed. */
export function createExecuteTool(handOff?: HandOff): Tool {
  return defineTool({
    name: "execute",
    description:
      "Run a bash command, waiting up to timeout seconds. Each call is a new shell, with no " +
      "stdin or terminal.",
    parameters,
    unlisted: ["outside_sandbox"],
    effects({ command, cwd, outside_sandbox }, { workspace }) {
      const effects = { command, cwd: workspace.resolvePath(cwd) };
      return outside_sandbox && workspace.sandbox ? { ...effects, leavesSandbox: true } : effects;
    },
    run(args, context) {
      const killsOnTimeout = context.config.execute.on_timeout === "kill";
      return execute(args, context, killsOnTimeout ? undefined : handOff);
    },
  });
}

/** Returns `execute` as a sandboxed session is offered it: with `outside_sandbox`. */
export function offerOutsideSandbox(tool: Tool): Tool {
  const spec = { ...tool.spec(), parameters: compactSchema(parameters) };
  return { ...tool, spec: () => spec };
}

async function execute(
  args: ExecuteArgs,
  context: ToolContext,
  handOff: HandOff | undefined,
): Promise<ToolResult> {
  const cwd = await resolveCwd(args.cwd, context);
  await waitForOwnRound();
  if (context.signal.aborted) return { text: "[Canceled before it started.]", error: true };

  const seconds = getTimeout(args, context);
  const running = args.outside_sandbox
    ? context.workspace.startCommandOutsideSandbox(args.command, cwd)
    : context.workspace.startCommand(args.command, cwd);

  const outcome = await waitForCommand(running, seconds, context, handOff !== undefined);
  if (outcome === "exited") return createResult(running, context);
  if (outcome === "canceled") return stopCommand(running, context, "Canceled.");

  if (!handOff) {
    const advice = "Run it in the background (COMMAND >log 2>&1 &), or do less at once.";
    return stopCommand(running, context, `Killed after ${seconds} s. ${advice}`);
  }

  try {
    return { text: await handOff(running, { ...args, cwd }, context) };
  } catch (error) {
    const reason = `Killed, as it could not go on in the background: ${messageOf(error)}`;
    return stopCommand(running, context, reason);
  }
}

/** Models that fill in every argument write 0 for "the default". */
function getTimeout({ timeout = 0 }: ExecuteArgs, { config }: ToolContext): number {
  const configured = config.execute.timeout_sec;
  if (timeout <= 0) return configured;

  return Math.min(timeout, Math.max(configured, MAX_TIMEOUT_SECONDS));
}

type WaitOutcome = "exited" | "canceled" | "still-running";

async function waitForCommand(
  running: RunningCommand,
  seconds: number,
  { signal, steered }: ToolContext,
  yieldsToSteer: boolean,
): Promise<WaitOutcome> {
  const cleanUps: Array<() => void> = [];
  const onAbort = (source: AbortSignal, listener: () => void): void => {
    if (source.aborted) listener();

    source.addEventListener("abort", listener);
    cleanUps.push(() => source.removeEventListener("abort", listener));
  };

  const outcome = await new Promise<WaitOutcome>((resolve) => {
    const stopWaitingAtAge = (ms: number): void => {
      const left = Math.max(0, running.startedAt + ms - Date.now());
      const timer = setTimeout(resolve, Math.min(left, MAX_TIMER_MS), "still-running");
      cleanUps.push(() => clearTimeout(timer));
    };

    void running.done.then(() => resolve("exited"));
    stopWaitingAtAge(seconds * 1000);
    onAbort(signal, () => resolve("canceled"));
    if (yieldsToSteer) onAbort(steered, () => stopWaitingAtAge(STEER_GRACE_MS));
  });

  for (const cleanUp of cleanUps) cleanUp();
  return outcome;
}

async function stopCommand(
  running: RunningCommand,
  context: ToolContext,
  reason: string,
): Promise<ToolResult> {
  await running.stop();
  return { ...(await createResult(running, context, reason)), error: true };
}

/** Returns the command's output, and under it how it ended. */
async function createResult(
  running: RunningCommand,
  { config, sessionDir }: ToolContext,
  stopReason?: string,
): Promise<ToolResult> {
  const exit = await running.done;
  const { outputFailure } = exit;

  const notes = stopReason ? [stopReason] : describeExit(exit);
  if (outputFailure) notes.unshift(`Only the end of the output was kept: ${outputFailure}`);
  const footer = notes.map((note) => `[${note}]`).join("\n");

  const room = Math.max(0, getOutputLimit(config) - footer.length - 1);
  const output = await takeOutput(running, sessionDir, room);
  if (!footer) return { ...output, text: output.text || "[No output.]" };

  const body = output.text.replace(/\n$/, "");
  return { ...output, text: body ? `${body}\n${footer}` : footer };
}

function describeExit({ exitCode, signal, leftRunning }: CommandExit): string[] {
  const notes: string[] = [];

  if (leftRunning > 0) {
    notes.push(
      "Processes are still running in the background. What they print from now on is discarded.",
    );
  }
  if (signal) notes.push(`Ended by ${signal}.`);
  if (exitCode) notes.push(`Exit code ${exitCode}.`);
  return notes;
}
