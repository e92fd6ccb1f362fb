// Waiting for a turn, as `chi send --wait` and `chi answer` do.
import { isatty } from "node:tty";
import type { Chi, ChiError, ConnectionState } from "chi-sdk";
import { Option } from "commander";
import type { Cli } from "../cli.ts";
import { EXIT, Failure } from "../failure.ts";
import { parseAmount } from "../options.ts";
import { formatWaitCommand, reportOutcome, type WaitTarget } from "./outcome.ts";
import type { Progress } from "./progress.ts";

export interface WaitFlags {
  timeout?: number;
  quiet?: boolean;
}

export function timeoutOption(): Option {
  const description = "stop waiting after this long (exit 4); the turn goes on";
  return new Option("--timeout <seconds>", description).argParser(parseAmount);
}

export function quietOption(): Option {
  return new Option("-q, --quiet", "show no progress on a terminal");
}

/** Waits for the next outcome and reports it. If the wait is cut short, says how to resume it. */
export async function waitAndReport(
  cli: Cli,
  chi: Chi,
  target: WaitTarget,
  flags: WaitFlags,
): Promise<void> {
  const signal = cli.catchInterrupt();
  const progress = await startProgress(cli, flags);

  const onConnection = (state: ConnectionState, error?: ChiError): void => {
    if (state !== "reconnecting") return;

    const line = `${error?.message} Trying again.`;
    if (progress) progress.printLine(line);
    else cli.warn(line);
  };

  try {
    const waiting = chi.wait(target.sessionId, {
      turnId: target.turnId,
      cursor: target.cursor,
      timeout: flags.timeout,
      // A question's allowed options are then those of `chi answer`.
      parent: true,
      signal,
      onConnection,
      onEvent: progress?.showEvent,
    });
    const outcome = await waiting.finally(() => progress?.stop());

    for (const warning of outcome.warnings ?? []) {
      if (!progress?.hasShownNotice(warning)) cli.warnOnce(warning);
    }
    reportOutcome(cli, outcome, target.turnId);
  } catch (error) {
    throw explainWaitError(cli, error, target);
  }
}

async function startProgress(cli: Cli, flags: WaitFlags): Promise<Progress | undefined> {
  if (flags.quiet || !isatty(2) || cli.env.TERM === "dumb") return undefined;

  const { Progress } = await import("./progress.ts");
  return new Progress(cli.err);
}

function explainWaitError(cli: Cli, error: unknown, target: WaitTarget): Failure {
  const failure = cli.explain(error);
  const fields = { ...failure.fields, session_id: target.sessionId, turn_id: target.turnId };

  const wasInterrupted = failure.exitCode === EXIT.interrupted;
  const canResume = wasInterrupted || failure.fields.code === "unreachable";
  if (!canResume) return new Failure(failure.message, failure.exitCode, fields);

  const command = formatWaitCommand(cli, target);
  const detail = `${failure.message} Nothing was canceled. Wait again with: ${command}`;
  const status = wasInterrupted ? "running" : "error";
  return new Failure(detail, failure.exitCode, { ...fields, status, wait_with: command });
}
