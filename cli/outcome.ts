import type { Outcome, OutcomeStatus, Question } from "chi-sdk";
import type { Cli } from "./cli.ts";
import { oneLine } from "./escape.ts";
import { EXIT } from "./failure.ts";

const EXITS: Partial<Record<OutcomeStatus, number>> = {
  answered: EXIT.ok,
  command: EXIT.ok,
  question: EXIT.question,
  running: EXIT.running,
};

const ENDINGS: Partial<Record<OutcomeStatus, string>> = {
  failed: "The turn failed.",
  canceled: "The turn was canceled.",
  limit: "The turn reached its step limit.",
  no_answer: "The model gave no answer.",
  worker_gone: "The turn's worker is gone.",
  stopped: "The session was stopped.",
};

/** The command that goes back to waiting: for a turn, or else for the first to end after `cursor`. */
export function waitCommand(
  cli: Cli,
  sessionId: string,
  turnId: string | undefined,
  cursor?: number,
): string {
  const point = turnId ? ["--turn", turnId] : cursor === undefined ? [] : ["--cursor", `${cursor}`];
  return cli.commandLine("send", sessionId, "--wait", ...point);
}

/** The command that answers with the first option that `chi answer` may choose; none for a token that only reads. */
export function answerCommand(
  cli: Cli,
  sessionId: string,
  { id, options, allowed_options }: Question,
): string | undefined {
  const number = options.findIndex((label) => allowed_options.includes(label)) + 1;
  if (number === 0 && options.length > 0) return undefined;
  const choice = number > 0 ? ["--option", `${number}`] : ["--text", "TEXT"];
  return cli.commandLine("answer", sessionId, "--question", id, ...choice);
}

export function questionInWords(cli: Cli, sessionId: string, question: Question): string {
  const { header, text, options, allowed_options, multi_select, allow_freeform } = question;
  const command = answerCommand(cli, sessionId, question);
  const closed = command ? " (only for the person, in the terminal or on the web page)" : "";
  const others = [
    multi_select && "repeat --option for several",
    allow_freeform && "or use --text",
  ].filter(Boolean);
  return [
    ...(header ? [header] : []),
    text,
    ...options.map(
      (label, i) => `  ${i + 1}. ${oneLine(label)}${allowed_options.includes(label) ? "" : closed}`,
    ),
    command
      ? `Answer with the number of your choice${others.length > 0 ? ` (${others.join(", ")})` : ""}:\n  ${command}`
      : "This token may only read. Answering needs one with the scope send.",
  ].join("\n");
}

/** Stdout gets the answer alone, or one JSON line; the exit code says which kind of outcome it is. */
export function reportOutcome(cli: Cli, outcome: Outcome, awaitedTurn: string | undefined): void {
  const { session_id, turn_id } = outcome;
  // The question is an earlier turn's, and the awaited one is queued behind it.
  const behind =
    awaitedTurn !== undefined &&
    awaitedTurn !== turn_id &&
    waitCommand(cli, session_id, awaitedTurn);
  cli.exitCode = EXITS[outcome.status] ?? EXIT.failed;
  if (cli.json) {
    cli.out.json({
      ...outcome,
      ...(outcome.status === "question" && {
        answer_with: answerCommand(cli, session_id, outcome.question),
      }),
      ...(behind && { queued_turn_id: awaitedTurn, wait_with: behind }),
      ...(outcome.status === "running" && {
        wait_with: waitCommand(cli, session_id, turn_id, outcome.cursor),
      }),
    });
  } else if (outcome.status === "answered" || outcome.status === "command") {
    if (outcome.output !== undefined) cli.out.json(outcome.output);
    else if (outcome.text) cli.out.result(outcome.text);
  } else if (outcome.status === "question") {
    cli.err.line(questionInWords(cli, session_id, outcome.question));
    if (behind)
      cli.err.line(
        `Your message is queued behind this question. Afterwards, wait for it with:\n  ${behind}`,
      );
  } else if (outcome.status === "running") {
    const state = turn_id ? "The turn is still running" : "No turn ended during the wait";
    cli.warn(`${state}. Wait again with: ${waitCommand(cli, session_id, turn_id, outcome.cursor)}`);
  } else {
    const ending = ENDINGS[outcome.status] ?? `The turn ended as ${outcome.status}.`;
    const { detail = "" } = outcome;
    cli.warn(detail.startsWith(ending.slice(0, -1)) ? detail : `${ending} ${detail}`);
  }
}
