// How the end of a wait is printed, and which exit code it gives.

import type { Outcome, OutcomeStatus, Schemas } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { shortenId } from "../io/output.ts";
import { formatAnswerCommand, formatQuestion } from "./question.ts";

const EXIT_CODES: Partial<Record<OutcomeStatus, number>> = {
  answered: EXIT.ok,
  command: EXIT.ok,
  question: EXIT.question,
  running: EXIT.running,
};

/** The sentence for each ending without an answer, less its full stop. */
const ENDINGS: Partial<Record<OutcomeStatus, string>> = {
  failed: "The turn failed",
  canceled: "The turn was canceled",
  limit: "The turn reached its step limit",
  no_answer: "The model gave no answer",
  worker_gone: "The turn's worker is gone",
  stopped: "The session was stopped",
};

/** What a wait is for. */
export interface WaitTarget {
  sessionId: string;
  turnId?: string;
  /** With no `turnId`, the event to wait from. With one, where its progress starts. */
  cursor?: number;
}

/** Returns the command that waits for `target`. */
export function formatWaitCommand(cli: Cli, { sessionId, turnId, cursor }: WaitTarget): string {
  const words = ["send", sessionId, "--wait"];
  if (turnId) words.push("--turn", turnId);
  else if (cursor !== undefined) words.push("--cursor", `${cursor}`);

  return cli.formatCommand(...words);
}

/** Returns the command that cancels `target`. */
export function formatCancelCommand(cli: Cli, { sessionId, turnId }: WaitTarget): string {
  const turn = turnId ? ["--turn", turnId] : [];
  return cli.formatCommand("sessions", "cancel", sessionId, ...turn);
}

/** Returns the exit code that stands for an outcome. */
export function getExitCode(status: OutcomeStatus): number {
  return EXIT_CODES[status] ?? EXIT.failed;
}

/** Prints an outcome and sets the exit code. Stdout gets the answer alone, or one JSON line. */
export function reportOutcome(cli: Cli, outcome: Outcome, awaitedTurnId: string | undefined): void {
  cli.exitCode = getExitCode(outcome.status);

  // The outcome is another turn's when the awaited one is queued behind that turn's question.
  const queuedTurnId = awaitedTurnId === outcome.turn_id ? undefined : awaitedTurnId;

  if (cli.json) printJson(cli, outcome, queuedTurnId);
  else printText(cli, outcome, queuedTurnId);
}

function printJson(cli: Cli, outcome: Outcome, queuedTurnId: string | undefined): void {
  const sessionId = outcome.session_id;
  const hints: { answer_with?: string; queued_turn_id?: string; wait_with?: string } = {};

  if (outcome.status === "question") {
    hints.answer_with = formatAnswerCommand(cli, sessionId, outcome.question);
  }

  if (queuedTurnId !== undefined) {
    hints.queued_turn_id = queuedTurnId;
    hints.wait_with = formatWaitCommand(cli, { sessionId, turnId: queuedTurnId });
  }

  if (outcome.status === "running") hints.wait_with = formatResumeCommand(cli, outcome);

  cli.out.json({ ...outcome, ...hints });
}

function printText(cli: Cli, outcome: Outcome, queuedTurnId: string | undefined): void {
  printDenials(cli, outcome);
  printCheck(cli, outcome);

  switch (outcome.status) {
    case "answered":
    case "command":
      if (outcome.output !== undefined) cli.out.json(outcome.output);
      else if (outcome.text) cli.out.result(outcome.text);
      return;

    case "question": {
      const sessionId = outcome.session_id;
      cli.err.line(formatQuestion(cli, sessionId, outcome.question));
      if (queuedTurnId === undefined) return;

      cli.err.line("Your message is queued behind this question. Afterwards, wait for it with:");
      cli.err.line(`  ${formatWaitCommand(cli, { sessionId, turnId: queuedTurnId })}`);
      return;
    }

    case "running": {
      cli.warn(
        `${describeUnfinished(outcome)}. Wait again with: ${formatResumeCommand(cli, outcome)}`,
      );
      return;
    }

    default:
      cli.warn(describeEnding(outcome));
  }
}

function printDenials(cli: Cli, { denied = [] }: Outcome): void {
  for (const denial of denied) cli.warn(describeDenial(denial));
}

export function describeDenial({ command, text, rule, session_id }: Schemas["Denial"]): string {
  const asker = session_id ? ` to the delegate ${shortenId(session_id)}` : "";
  const subject = command ?? text.split("\n")[0];
  return `Denied${asker}: ${subject}${rule ? ` (rule ${rule})` : ""}`;
}

export function describeCheck({ passed, rounds }: Schemas["Check"]): string {
  return `The check ${passed ? "passed" : "failed"} in round ${rounds}.`;
}

function printCheck(cli: Cli, { check }: Outcome): void {
  if (!check) return;

  cli.warn(describeCheck(check));
  if (!check.passed) cli.err.line(check.output);
}

function describeUnfinished({ turn_id, paused_until }: Outcome): string {
  if (paused_until) return `The turn is paused until ${paused_until}`;
  return turn_id ? "The turn is still running" : "No turn ended during the wait";
}

function formatResumeCommand(cli: Cli, { session_id, turn_id, cursor }: Outcome): string {
  return formatWaitCommand(cli, { sessionId: session_id, turnId: turn_id, cursor });
}

function describeEnding({ status, detail = "", error }: Outcome): string {
  const isOtherLimit = status === "limit" && error && error.code !== "step_limit";
  if (isOtherLimit) return detail;

  const ending = ENDINGS[status] ?? `The turn ended as ${status}`;

  // The server's detail may open with the same words, which are then said once.
  return detail.startsWith(ending) ? detail : `${ending}. ${detail}`;
}
