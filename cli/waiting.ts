import { isatty } from "node:tty";
import type { Chi, ChiError, ConnectionState } from "chi-sdk";
import { Option } from "commander";
import type { Cli } from "./cli.ts";
import { amount } from "./declare.ts";
import { EXIT, Failure } from "./failure.ts";
import { reportOutcome, waitCommand } from "./outcome.ts";

export interface WaitFlags {
  timeout?: number;
  quiet?: boolean;
}

export const timeoutOption = (): Option =>
  new Option(
    "--timeout <seconds>",
    "stop waiting after this long (exit 4); the turn goes on",
  ).argParser(amount);

export const quietOption = (): Option =>
  new Option("-q, --quiet", "show no progress on a terminal");

function showsProgress(cli: Cli, { quiet }: WaitFlags): boolean {
  return !quiet && isatty(2) && cli.env.TERM !== "dumb";
}

export interface Awaited {
  sessionId: string;
  turnId: string | undefined;
  /** Where progress starts, if not at the turn's start. With no `turnId`, the point to wait from. */
  cursor?: number;
}

/** Waits for a turn's next outcome and reports it. However the wait ends, the user learns how to take it up again. */
export async function waitAndReport(
  cli: Cli,
  chi: Chi,
  awaited: Awaited,
  flags: WaitFlags,
): Promise<void> {
  const { sessionId, turnId, cursor } = awaited;
  const signal = cli.catchInterrupt();
  const progress = showsProgress(cli, flags)
    ? (await import("./progress.ts")).showProgress(cli.err)
    : undefined;
  const onConnection = (state: ConnectionState, error?: ChiError): void => {
    if (state !== "reconnecting") return;
    const line = `${error?.message} Trying again.`;
    if (progress) progress.say(line);
    else cli.warn(line);
  };
  try {
    // As a parent, so that a question's allowed options are those of `chi answer`.
    const options = { turnId, cursor, timeout: flags.timeout, signal, onConnection, parent: true };
    const outcome = await chi
      .wait(sessionId, { ...options, onEvent: progress?.show })
      .finally(() => progress?.stop());
    for (const warning of outcome.warnings ?? [])
      if (!progress?.noticed(warning)) cli.warn(warning);
    reportOutcome(cli, outcome, turnId);
  } catch (error) {
    const { message, exitCode, fields } = cli.explain(error);
    const again = waitCommand(cli, sessionId, turnId, cursor);
    const ids = { ...fields, session_id: sessionId, turn_id: turnId };
    if (exitCode !== EXIT.interrupted && fields.code !== "unreachable")
      throw new Failure(message, exitCode, ids);
    const status = exitCode === EXIT.interrupted ? "running" : "error";
    const detail = `${message} Nothing was canceled. Wait again with: ${again}`;
    throw new Failure(detail, exitCode, { ...ids, status, wait_with: again });
  }
}
