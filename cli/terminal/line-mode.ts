import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { oneLine } from "../escape.ts";
import { EXIT, usageError } from "../failure.ts";
import { count } from "../output.ts";
import type { Attachment } from "./attachment.ts";
import { NOT_ALLOWED, typingHint } from "./choices.ts";
import { ALL_SHOWN, type Entry, failure, info, NOT_SHOWN, questionEntries } from "./entries.ts";
import { foldBody } from "./fold.ts";
import type { Outbox } from "./outbox.ts";
import { isEarlier, isLeaving } from "./own-commands.ts";

const ASCII_MARKS: Record<string, string> = {
  "❯": ">",
  "✓": "+",
  "✗": "x",
  "·": "-",
  "∴": "-",
  "▌": "#",
};

function entryText(entry: Entry): string {
  const { mark = "", title, text, tag, body, format, foot = [] } = entry;
  if (format === "markdown" && !mark) return body ?? "";
  const head = [ASCII_MARKS[mark] ?? mark, title, text, tag && `(${tag})`]
    .filter(Boolean)
    .join(" ");
  // Nothing can be unfolded here, so only tools' output and thinking are folded.
  const folds = format === "output" && (entry.fold ?? 1) <= 0;
  const { lines, hidden } = foldBody(folds ? entry : { body }, false);
  const shown = [
    ...(hidden > 0 ? [`(${count(hidden, "more line")})`] : []),
    ...lines,
    ...foot.map(oneLine),
  ];
  return [...(head ? [head] : []), ...shown.map((line) => `  ${line}`)].join("\n");
}

function questionText(question: Question): string {
  const options = question.options.map(
    (label, index) =>
      `  ${index + 1}. ${oneLine(label)}${question.allowed_options.includes(label) ? "" : ` ${NOT_ALLOWED}`}`,
  );
  const asked = questionEntries(question).map(entryText).filter(Boolean);
  return [...asked, ...options, `  (${typingHint(question)})`].join("\n");
}

function printChanges(cli: Cli, attachment: Attachment, earlier: Entry[]): void {
  let asked: string | undefined;
  let away = false;
  const print = (entries: Entry[]): void => {
    const { question } = attachment.view;
    for (const text of entries.map(entryText)) if (text) cli.out.line(text);
    if (question && question.id !== asked) cli.out.line(questionText(question));
    if (attachment.reconnecting !== away) cli.warn(away ? "Connected again." : "Reconnecting.");
    [asked, away] = [question?.id, attachment.reconnecting];
  };
  print(attachment.shownFrom > 1 ? [NOT_SHOWN, ...earlier] : earlier);
  attachment.on("change", print);
}

/** Printed lines cannot be moved, so the earlier ones follow them. */
async function printEarlier(attachment: Attachment): Promise<void> {
  if (attachment.shownFrom === 1) return attachment.tell(ALL_SHOWN);
  const { entries, from } = await attachment.earlier();
  attachment.shownFrom = from;
  attachment.tell(
    info("Earlier in this session:"),
    ...entries,
    info("That is the end of the earlier part."),
  );
}

/** Waits until a turn's ending or question has been printed, and returns the exit code that it stands for. */
async function settle(attachment: Attachment, turnId: string | undefined): Promise<number> {
  const { chi, id, view } = attachment;
  if (id === undefined || turnId === undefined) return EXIT.ok;
  const { status, cursor, question } = await chi.wait(id, { turnId });
  while (view.cursor < cursor && !(question && view.question?.id === question.id))
    await once(attachment, "change");
  return status === "question"
    ? EXIT.question
    : ["answered", "command"].includes(status)
      ? EXIT.ok
      : EXIT.failed;
}

/**
 * The terminal with no control sequences: a line in is a message, and each finished thing is printed once. A person
 * steers by typing at any time; a pipe's lines each wait for the turn before. Returns the lines that were refused.
 */
export async function runLineMode(
  cli: Cli,
  attachment: Attachment,
  outbox: Outbox,
  earlier: Entry[],
): Promise<string[]> {
  const piped = !process.stdin.isTTY;
  const refused: string[] = [];
  printChanges(cli, attachment, earlier);
  attachment.follow();
  async function converse(): Promise<void> {
    if (piped) cli.exitCode = await settle(attachment, attachment.view.turn?.id);
    else
      cli.out.line(
        "- Type a message. /help lists the commands, /cancel ends a turn and /detach leaves.",
      );
    for await (const typed of createInterface({
      input: process.stdin,
      terminal: false,
      crlfDelay: Infinity,
    })) {
      const line = typed.trim();
      if (isLeaving(line)) return;
      if (!line) continue;
      if (isEarlier(line)) {
        await printEarlier(attachment).catch((error) =>
          attachment.tell(failure(cli.explain(error).message)),
        );
        continue;
      }
      const delivered = await outbox.submit(line, attachment.view.question);
      if (!delivered.ok) refused.push(line);
      else if (piped) cli.exitCode = await settle(attachment, delivered.turnId);
    }
    if (piped && attachment.id === undefined && refused.length === 0) {
      throw usageError("There is no message, and no terminal to type one in. See `chi --help`.");
    }
  }
  const interrupted = once(cli.catchInterrupt(), "abort").then(() => {
    cli.exitCode = EXIT.interrupted;
  });
  await Promise.race([converse(), once(attachment, "lost"), interrupted]);
  if (piped && refused.length > 0) cli.exitCode = EXIT.failed;
  return [...refused, ...outbox.pending];
}
