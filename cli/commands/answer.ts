import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, repeated } from "../declare.ts";
import { usageError } from "../failure.ts";
import { quietOption, timeoutOption, type WaitFlags, waitAndReport } from "../waiting.ts";

interface Flags extends WaitFlags {
  question: string;
  option?: string[];
  label?: string[];
  text?: string;
  dismiss?: boolean;
}

/** A number is a position even where a label is that number. What matches nothing is left for the server to refuse. */
export function labelOf(choice: string, labels: readonly string[]): string {
  const numbered = /^\d+$/.test(choice) ? labels[Number(choice) - 1] : undefined;
  const alike = labels.filter(
    (label) => label.trim().toLowerCase() === choice.trim().toLowerCase(),
  );
  return numbered ?? (alike.length === 1 ? alike[0] : undefined) ?? choice;
}

async function run(cli: Cli, id: string, flags: Flags): Promise<void> {
  const { option = [], label = [], text, dismiss } = flags;
  if (option.length + label.length === 0 && text === undefined && !dismiss)
    throw usageError("Give --option, --text or --dismiss.");
  const chi = await cli.connect({ sends: true, parent: true });
  const session = await chi.call("get", "/v1/sessions/{id}", { path: { id } });
  const labels = session.question?.id === flags.question ? session.question.options : [];
  const options = [...option.map((choice) => labelOf(choice, labels)), ...label];
  for (const [index, choice] of option.entries()) {
    if (!labels.includes(choice) || options[index] === choice) continue;
    cli.warn(
      `--option ${choice} is a position, and chooses "${options[index]}". --label goes by the label alone.`,
    );
  }
  const { turn_id } = await chi.answer(session.id, flags.question, {
    options: options.length > 0 ? options : undefined,
    text,
    dismiss,
  });
  await waitAndReport(
    cli,
    chi,
    { sessionId: session.id, turnId: turn_id, cursor: session.cursor },
    flags,
  );
}

export function answer(cli: Cli): Command {
  return new Command("answer")
    .description("answer a session's question, then wait for what comes next")
    .argument("<id>", "the session")
    .requiredOption("--question <question>", "the question's id")
    .option(
      "--option <choice>",
      "an option, by its number from 1 or its label; repeatable",
      repeated,
    )
    .option(
      "--label <label>",
      "an option by its label, even where that is a number; repeatable",
      repeated,
    )
    .option("--text <text>", "a free answer, or the reason for a denial")
    .addOption(
      new Option("--dismiss", "decline to answer; an approval is then denied").conflicts([
        "option",
        "label",
      ]),
    )
    .addOption(timeoutOption())
    .addOption(quietOption())
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "chi answer 3f6c --question q_81d2 --option 1",
        'chi answer 3f6c --question q_81d2 --option Deny --text "Open a pull request instead"',
      ),
    )
    .addHelpText(
      "after",
      "\nIt answers as another agent, within parent_answers. It exits as `chi send --wait` does.",
    )
    .action((id: string, flags: Flags) => run(cli, id, flags));
}
