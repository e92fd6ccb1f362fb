// A session's question on the command line: how it is shown, and how an option is named.
import type { Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { toOneLine } from "../io/escape.ts";

/**
 * Returns the label that `choice` names: by its position from 1, or else by its text in any case.
 * A choice that names none is returned as it is, for the server to refuse.
 */
export function resolveOption(choice: string, labels: readonly string[]): string {
  const byPosition = /^\d+$/.test(choice) ? labels[Number(choice) - 1] : undefined;
  if (byPosition !== undefined) return byPosition;

  const wanted = choice.trim().toLowerCase();
  const [match, another] = labels.filter((label) => label.trim().toLowerCase() === wanted);
  if (match === undefined || another !== undefined) return choice;
  return match;
}

/**
 * Returns the command that answers with the first option that `chi answer` may choose. There is
 * none for a token that only reads.
 */
export function formatAnswerCommand(
  cli: Cli,
  sessionId: string,
  question: Question,
): string | undefined {
  const { id, options, allowed_options } = question;
  const words = ["answer", sessionId, "--question", id];
  if (options.length === 0) return cli.formatCommand(...words, "--text", "TEXT");

  const index = options.findIndex((label) => allowed_options.includes(label));
  if (index < 0) return undefined;
  return cli.formatCommand(...words, "--option", `${index + 1}`);
}

/** Returns the question, its numbered options and the way to answer it, as lines of text. */
export function formatQuestion(cli: Cli, sessionId: string, question: Question): string {
  const { header, text, options, allowed_options } = question;
  const command = formatAnswerCommand(cli, sessionId, question);
  const lines = header ? [header, text] : [text];

  for (const [index, label] of options.entries()) {
    const isReserved = command !== undefined && !allowed_options.includes(label);
    const note = isReserved ? " (only for the person, in the terminal or on the web page)" : "";
    lines.push(`  ${index + 1}. ${toOneLine(label)}${note}`);
  }

  if (command) {
    lines.push(formatAnswerLead(question));
    lines.push(`  ${command}`);
  } else {
    lines.push("This token may only read. Answering needs one with the scope send.");
  }

  return lines.join("\n");
}

function formatAnswerLead(question: Question): string {
  if (question.call) return "Give its result as TEXT (add --error if it failed):";
  return `Answer with the number of your choice${formatOtherWays(question)}:`;
}

function formatOtherWays({ multi_select, allow_freeform }: Question): string {
  const ways: string[] = [];
  if (multi_select) ways.push("repeat --option for several");
  if (allow_freeform) ways.push("or use --text");

  return ways.length > 0 ? ` (${ways.join(", ")})` : "";
}
