// Waiting for a turn, as `chi send --wait` and `chi answer` do.
import { isatty } from "node:tty";
import type { Chi, ChiError, ChiEvent, ConnectionState, Outcome } from "chi-sdk";
import { Option } from "commander";
import type { Cli } from "../cli.ts";
import { EXIT, Failure } from "../failure.ts";
import { parseAmount } from "../options.ts";
import {
  formatCancelCommand,
  formatWaitCommand,
  reportOutcome,
  type WaitTarget,
} from "./outcome.ts";
import type { Progress } from "./progress.ts";

/** How long a process that was asked to end keeps trying to cancel its turn. */
const CANCEL_SECONDS = 20;

export interface WaitFlags {
  timeout?: number;
  cancelOnExit?: boolean;
  quiet?: boolean;
  format?: string;
}

export function timeoutOption(): Option {
  const description = "stop waiting after this long (exit 4); the turn goes on";
  return new Option("--timeout <seconds>", description).argParser(parseAmount);
}

export function cancelOnExitOption(): Option {
  return new Option("--cancel-on-exit", "cancel the turn if a signal or --timeout ends the wait");
}

export function quietOption(): Option {
  return new Option("-q, --quiet", "show no progress on a terminal");
}

/** Waits for the next outcome and reports it. If the wait is cut short, says what became of it. */
export async function waitAndReport(
  cli: Cli,
  chi: Chi,
  target: WaitTarget,
  flags: WaitFlags,
): Promise<void> {
  const signal = cli.catchSignals();
  const progress = await startProgress(cli, flags);
  const wait = new TurnWait(cli, chi, target, flags, progress);

  let outcome: Outcome;
  try {
    outcome = await wait.run(signal).finally(() => progress?.stop());
  } catch (error) {
    throw explainWaitError(cli, error, target);
  }

  for (const warning of outcome.warnings ?? []) {
    if (!progress?.hasShownNotice(warning)) cli.warnOnce(warning);
  }
  reportOutcome(cli, outcome, target.turnId);

  if (signal.aborted) cli.exitCode = cli.explain(signal.reason).exitCode;
}

/** One command's wait for a turn, whose events it shows as they come. */
class TurnWait {
  /** The last event that was shown. */
  private cursor: number | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly chi: Chi,
    private readonly target: WaitTarget,
    private readonly flags: WaitFlags,
    private readonly progress: Progress | undefined,
  ) {
    this.cursor = target.cursor;
  }

  /** Returns the outcome. With `--cancel-on-exit`, a wait that is cut short ends the turn. */
  async run(signal: AbortSignal): Promise<Outcome> {
    const { timeout, cancelOnExit } = this.flags;
    const waiting = this.follow(this.target.turnId, timeout, signal);
    if (!cancelOnExit) return waiting;

    try {
      const outcome = await waiting;
      if (outcome.status !== "running") return outcome;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return this.cancel();
  }

  private async cancel(): Promise<Outcome> {
    const { chi, target } = this;
    const signal = createCancelDeadline();

    // A wait for whichever turn comes next has yet to learn which one that is.
    const { sessionId: id, cursor } = target;
    const turn_id = target.turnId ?? (await chi.wait(id, { cursor, timeout: 0, signal })).turn_id;
    if (turn_id === undefined) return this.follow(undefined, 0, signal);

    const path = { id, turn_id };
    await chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", { path, signal });
    return this.follow(turn_id, undefined, signal);
  }

  private follow(
    turnId: string | undefined,
    timeout: number | undefined,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const showsEvents = this.progress !== undefined || this.flags.format === "stream-json";

    return this.chi.wait(this.target.sessionId, {
      turnId,
      cursor: this.cursor,
      timeout,
      // A question's allowed options are then those of `chi answer`.
      parent: true,
      signal,
      onConnection: (state, error) => this.showConnection(state, error),
      onEvent: showsEvents ? (event) => this.showEvent(event) : undefined,
    });
  }

  private showEvent(event: ChiEvent): void {
    if ("seq" in event) this.cursor = event.seq;

    if (this.progress) this.progress.showEvent(event);
    else this.cli.out.json(event);
  }

  private showConnection(state: ConnectionState, error?: ChiError): void {
    if (state !== "reconnecting") return;

    const line = `${error?.message} Trying again.`;
    if (this.progress) this.progress.printLine(line);
    else this.cli.warn(line);
  }
}

function createCancelDeadline(): AbortSignal {
  const detail = "The server did not confirm that the turn has ended.";
  const failure = new Failure(detail, EXIT.failed, { code: "unreachable" });

  const deadline = new AbortController();
  setTimeout(() => deadline.abort(failure), CANCEL_SECONDS * 1000).unref();
  return deadline.signal;
}

async function startProgress(cli: Cli, flags: WaitFlags): Promise<Progress | undefined> {
  if (flags.quiet || flags.format === "stream-json") return undefined;
  if (!isatty(2) || cli.env.TERM === "dumb") return undefined;

  const { Progress } = await import("./progress.ts");
  return new Progress(cli.err);
}

function explainWaitError(cli: Cli, error: unknown, target: WaitTarget): Failure {
  const { message, exitCode, fields: given } = cli.explain(error);
  const fields = { ...given, session_id: target.sessionId, turn_id: target.turnId };

  const wasInterrupted = given.code === "interrupted";
  const canResume = wasInterrupted || given.code === "unreachable";
  if (!canResume) return new Failure(message, exitCode, fields);

  const wait_with = formatWaitCommand(cli, target);
  const cancel_with = formatCancelCommand(cli, target);
  const status = wasInterrupted ? "running" : "error";

  const state = target.turnId ? "The turn goes on" : "Any turn that has started goes on";
  const advice = `End it with \`${cancel_with}\`. Wait again with: ${wait_with}`;
  const detail = `${message} Nothing was canceled. ${state}. ${advice}`;
  return new Failure(detail, exitCode, { ...fields, status, wait_with, cancel_with });
}
