import { rm, stat } from "node:fs/promises";
import * as z from "zod";
import { messageOf } from "../base/errors.ts";
import { tailOf } from "../base/truncate.ts";
import type { CommandExit, RunningCommand } from "../workspace/processes/command.ts";
import { plainText, takeOutput } from "./command-output.ts";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "./tool.ts";

/** A command younger than this is waited for even when a message has arrived: most end sooner. */
const STEER_PATIENCE_MS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const parameters = z.object({ command: z.string().min(1), cwd: z.string().optional() });
export type ExecuteArgs = z.infer<typeof parameters>;

/** Takes over a command that is still running, and returns the text for the model. If it throws, the command ends. */
export type HandOff = (
  running: RunningCommand,
  args: ExecuteArgs,
  context: ToolContext,
) => string | Promise<string>;

export function executeTool(handOff?: HandOff): Tool {
  return defineTool({
    name: "execute",
    description:
      "Run a bash command and return its output. Each call is a new shell, with no stdin or terminal.",
    parameters,
    effects: ({ command, cwd }, context) => ({ command, cwd: context.workspace.resolvePath(cwd) }),
    run: (args, context) =>
      execute(args, context, context.config.execute.on_timeout === "kill" ? undefined : handOff),
  });
}

async function execute(
  args: ExecuteArgs,
  context: ToolContext,
  handOff?: HandOff,
): Promise<ToolResult> {
  const cwd = context.workspace.resolvePath(args.cwd);
  if (!(await context.workspace.explainErrors(cwd, () => stat(cwd))).isDirectory()) {
    throw new Error(`${cwd} is not a folder. Give a folder as cwd, or leave it out.`);
  }
  if (context.signal.aborted) return { text: "[Canceled before it started.]", error: true };
  const running = context.workspace.startCommand(args.command, cwd);
  const cause = await waitFor(running, context, handOff !== undefined);
  if (cause === "exit") return resultOf(running, context);

  let stopped = "Canceled.";
  if (cause === "patience") {
    const seconds = context.config.execute.timeout_sec;
    stopped = `Killed after ${seconds} s. Run it in the background (COMMAND >log 2>&1 &), or do less at once.`;
    try {
      if (handOff) return { text: await handOff(running, { ...args, cwd }, context) };
    } catch (error) {
      stopped = `Killed, as it could not go on in the background: ${messageOf(error)}`;
    }
  }
  await running.stop();
  return { ...(await resultOf(running, context, stopped)), error: true };
}

type Cause = "exit" | "cancel" | "patience";

async function waitFor(
  running: RunningCommand,
  context: ToolContext,
  yieldsToSteer: boolean,
): Promise<Cause> {
  const { signal, steered, config } = context;
  const timers: NodeJS.Timeout[] = [];
  const settled = new AbortController();
  const when = (source: AbortSignal, act: () => void): void =>
    source.aborted ? act() : source.addEventListener("abort", act, { signal: settled.signal });
  const cause = await new Promise<Cause>((resolve) => {
    const giveUpAfter = (ms: number): void => {
      const left = Math.max(0, running.startedAt + ms - Date.now());
      timers.push(setTimeout(resolve, Math.min(left, LONGEST_TIMER_MS), "patience"));
    };
    void running.done.then(() => resolve("exit"));
    giveUpAfter(config.execute.timeout_sec * 1000);
    when(signal, () => resolve("cancel"));
    if (yieldsToSteer) when(steered, () => giveUpAfter(STEER_PATIENCE_MS));
  });
  settled.abort();
  for (const timer of timers) clearTimeout(timer);
  return cause;
}

function exitNotes({ exitCode, signal, leftRunning }: CommandExit): string[] {
  return [
    leftRunning > 0 &&
      "Processes are still running in the background. What they print from now on is discarded.",
    signal && `Ended by ${signal}.`,
    exitCode && `Exit code ${exitCode}.`,
  ].filter((note) => typeof note === "string");
}

async function resultOf(
  running: RunningCommand,
  context: ToolContext,
  stopped?: string,
): Promise<ToolResult> {
  const exit = await running.done;
  const notes = stopped ? [stopped] : exitNotes(exit);
  if (exit.outputFailure)
    notes.unshift(`Only the end of the output was kept: ${exit.outputFailure}`);
  const footer = notes.map((note) => `[${note}]`).join("\n");
  const room = Math.max(0, context.config.max_tool_output_chars - footer.length - 1);
  if (exit.outputFailure) await rm(running.outputPath, { force: true });
  const output = exit.outputFailure
    ? { text: tailOf(plainText(running.tail(room)), room) }
    : await takeOutput(running.outputPath, context.sessionDir, room);
  const text = footer
    ? [output.text.replace(/\n$/, ""), footer].filter(Boolean).join("\n")
    : output.text;
  return { ...output, text: text || "[No output.]" };
}
