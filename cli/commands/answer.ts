import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { readTextFile } from "../io/user-file.ts";
import { collectValues, examples, formatOption } from "../options.ts";
import { deliver } from "../turns/delivery.ts";
import { resolveOption } from "../turns/question.ts";
import {
  cancelOnExitOption,
  quietOption,
  timeoutOption,
  type WaitFlags,
  waitAndReport,
} from "../turns/wait.ts";

interface AnswerFlags extends WaitFlags {
  question: string;
  option?: string[];
  label?: string[];
  text?: string;
  textFile?: string;
  error?: boolean;
  dismiss?: boolean;
}

/** `chi answer`: answers a question as another agent, then waits as `chi send --wait` does. */
export function answerCommand(cli: Cli): Command {
  const dismiss = new Option("--dismiss", "decline to answer; an approval is then denied");
  const textFile = new Option("--text-file <file>", "take --text from a file, such as /dev/stdin");
  const error = new Option("--error", "the client tool failed, and --text says why");

  return new Command("answer")
    .description("answer a session's question, then wait for what comes next")
    .argument("<id>", "the session")
    .requiredOption("--question <question>", "the question's id")
    .option(
      "--option <choice>",
      "an option, by its number from 1 or its label; repeatable",
      collectValues,
    )
    .option(
      "--label <label>",
      "an option by its label, even where that is a number; repeatable",
      collectValues,
    )
    .option("--text <text>", "a free answer, a client tool's result, or the reason for a denial")
    .addOption(textFile.conflicts("text"))
    .addOption(error.conflicts(["option", "label", "dismiss"]))
    .addOption(dismiss.conflicts(["option", "label"]))
    .addOption(timeoutOption())
    .addOption(cancelOnExitOption())
    .addOption(quietOption())
    .addOption(formatOption("stream-json"))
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
    .action((id: string, flags: AnswerFlags) => answer(cli, id, flags));
}

async function answer(cli: Cli, id: string, flags: AnswerFlags): Promise<void> {
  const { option = [], label = [], textFile, error: is_error, dismiss } = flags;
  const text = textFile === undefined ? flags.text : readTextFile(textFile, "the answer");
  const hasChoice = option.length > 0 || label.length > 0;
  if (!hasChoice && text === undefined && !is_error && !dismiss) {
    throw usageError("Give --option, --text or --dismiss.");
  }

  const chi = await cli.connect({ needsWorker: true, parent: true });
  const session = await chi.call("get", "/v1/sessions/{id}", { path: { id } });

  const labels = session.question?.id === flags.question ? session.question.options : [];
  const chosen = [...option.map((choice) => resolveOptionFlag(cli, choice, labels)), ...label];
  const options = hasChoice ? chosen : undefined;
  const body = { options, text, is_error, dismiss };
  const { turn_id } = await deliver(cli.catchSignals(), (signal) =>
    chi.answer(session.id, flags.question, body, { signal }),
  );

  const target = { sessionId: session.id, turnId: turn_id, cursor: session.cursor };
  await waitAndReport(cli, chi, target, flags);
}

/** Warns when a number that was taken as a position is also another option's label. */
function resolveOptionFlag(cli: Cli, choice: string, labels: readonly string[]): string {
  const label = resolveOption(choice, labels);

  if (label !== choice && labels.includes(choice)) {
    cli.warn(
      `--option ${choice} is a position, and chooses "${label}". --label goes by the label alone.`,
    );
  }

  return label;
}
