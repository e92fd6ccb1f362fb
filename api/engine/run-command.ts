import { withTimeLimit } from "../base/time-limit.ts";
import { takeOutput } from "../tools/command-output.ts";
import { getOutputLimit } from "../tools/cut-output.ts";
import type { TurnRun } from "./feature.ts";
import { admitCall } from "./tool-calls.ts";

export interface GuardedCommand {
  /** Stands for a tool call's id. Use the same one after a wake, to find an approval's answer. */
  id: string;
  command: string;
  timeoutSeconds: number;
}

export type GuardedCommandResult =
  | { kind: "denied"; reason: string }
  /** `output` is cut as a tool's is. If the command failed, its last line says how. */
  | { kind: "ran"; passed: boolean; output: string };

/**
 * Runs a command that the model did not write, such as a turn's check, as if it had: through the
 * hooks and the guardrails, which may ask a person, and in the workspace with its sandbox. Unlike
 * a model's command it never becomes a task, and nothing of it is logged.
 * Throws when the turn is interrupted, once the command has been ended.
 */
export async function runGuardedCommand(
  run: TurnRun,
  { id, command, timeoutSeconds }: GuardedCommand,
): Promise<GuardedCommandResult> {
  const admission = await admitCall(run, { id, name: "execute", arguments: { command } });
  if (admission.kind === "rejected") return { kind: "denied", reason: admission.result.text };

  const { call, prepared, context } = admission;
  for (const feature of run.session.featuresWith("beforeTool")) {
    await feature.beforeTool(run, call, prepared);
  }
  await run.session.synced();
  run.signal.throwIfAborted();

  // A hook may have rewritten the command, and what was judged is what runs.
  const { command: judged, cwd } = prepared.effects;
  if (judged === undefined) return { kind: "denied", reason: "A hook replaced the command." };

  const running = context.workspace.startCommand(judged, cwd);
  const hasTimedOut = await withTimeLimit(timeoutSeconds, run.signal, () => running.done).then(
    () => false,
    () => running.stop().then(() => true),
  );
  const { exitCode, signal } = await running.done;
  const limit = getOutputLimit(context.config);
  const { text } = await takeOutput(running, context.sessionDir, limit);
  run.signal.throwIfAborted();

  if (exitCode === 0 && !hasTimedOut) return { kind: "ran", passed: true, output: text };

  let cause = signal ? `Ended by ${signal}.` : `Exit code ${exitCode}.`;
  if (hasTimedOut) cause = `Killed after ${timeoutSeconds} s.`;
  return { kind: "ran", passed: false, output: `${text.trimEnd()}\n[${cause}]`.trimStart() };
}
