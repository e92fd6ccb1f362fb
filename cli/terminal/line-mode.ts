// The terminal without control sequences: a line in is a message, and each finished thing is
// printed once. A person steers by typing at any time. A pipe's lines each wait for the last turn.
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { EXIT, usageError } from "../failure.ts";
import { toOneLine } from "../io/escape.ts";
import { formatCount, shortenId } from "../io/output.ts";
import { getExitCode } from "../turns/outcome.ts";
import {
  ALL_SHOWN,
  EARLIER_HIDDEN,
  type Entry,
  failureEntry,
  infoEntry,
  joinParts,
  MARKS,
  NO_OTHER_SESSION,
  questionEntries,
} from "./entries.ts";
import { foldBody } from "./fold.ts";
import type { Outbox } from "./outbox.ts";
import { fetchSessionsToPick, formatSessionLine } from "./picker.ts";
import { formatOptionLabel, formatTypingHint } from "./question-menu.ts";
import type { SessionClient } from "./session-client.ts";
import { parseDisplayAction } from "./typed-line.ts";

const GREETING =
  "- Type a message. /help lists the commands, /cancel ends a turn and /detach leaves.";

/** Runs until stdin ends or the person leaves. Returns the lines that the server did not take. */
export async function runLineMode(
  cli: Cli,
  client: SessionClient,
  outbox: Outbox,
  entries: Entry[],
): Promise<string[]> {
  const isPiped = !process.stdin.isTTY;
  const refused: string[] = [];

  printChanges(cli, client, entries);
  client.follow();

  async function readLines(): Promise<void> {
    if (isPiped) cli.exitCode = await waitForTurn(client, client.view.turn?.id);
    else cli.out.line(GREETING);

    let hadLine = false;
    const input = createInterface({ input: process.stdin, terminal: false, crlfDelay: Infinity });
    for await (const typed of input) {
      const line = typed.trim();
      if (!line) continue;
      hadLine = true;

      const action = parseDisplayAction(line);
      if (action === "leave") return;

      if (action) {
        const print = action === "earlier" ? printEarlier : printSessions;
        await print(client).catch((error) => {
          client.emitChange(failureEntry(cli.explain(error).message));
        });
        continue;
      }

      const result = await outbox.submit(line, client.view.question);
      if (!result.ok) refused.push(line);
      else if (isPiped) cli.exitCode = await waitForTurn(client, result.turnId);

      // The lines that follow are meant for the other session.
      if (!result.ok && isPiped && /^\/(new|clear|resume)\b/i.test(line)) return;
    }

    if (isPiped && client.id === undefined && !hadLine) {
      throw usageError("There is no message, and no terminal to type one in. See `chi --help`.");
    }
  }

  const interrupted = once(cli.catchInterrupt(), "abort").then(() => {
    cli.exitCode = EXIT.interrupted;
  });
  await Promise.race([readLines(), once(client, "lost"), interrupted]);

  if (isPiped && refused.length > 0) cli.exitCode = EXIT.failed;
  return [...refused, ...outbox.unacknowledged];
}

/** Prints the transcript so far, and then each change as it comes. */
function printChanges(cli: Cli, client: SessionClient, entries: Entry[]): void {
  let printedQuestionId: string | undefined;
  let wasReconnecting = false;

  const print = (added: Entry[]): void => {
    for (const text of formatEntries(added)) cli.out.line(text);

    const { question } = client.view;
    if (question && question.id !== printedQuestionId) cli.out.line(formatOpenQuestion(question));
    printedQuestionId = question?.id;

    if (client.reconnecting !== wasReconnecting) {
      cli.warn(client.reconnecting ? "Reconnecting." : "Connected again.");
    }
    wasReconnecting = client.reconnecting;
  };

  print(client.hasEarlier ? [EARLIER_HIDDEN, ...entries] : entries);
  client.on("change", print);
  client.on("switch", () => {
    const place = client.id === undefined ? "a new session" : `the session ${shortenId(client.id)}`;
    print([infoEntry(`You are now in ${place}.`), ...(client.hasEarlier ? [EARLIER_HIDDEN] : [])]);
  });
}

/** Printed lines cannot be moved, so the earlier ones follow them. */
async function printEarlier(client: SessionClient): Promise<void> {
  if (!client.hasEarlier) return client.emitChange(ALL_SHOWN);

  const { entries, firstSeq } = await client.fetchEarlier();
  client.firstShownSeq = firstSeq;
  client.emitChange(
    infoEntry("Earlier in this session:"),
    ...entries,
    infoEntry("That is the end of the earlier part."),
  );
}

async function printSessions(client: SessionClient): Promise<void> {
  const sessions = await fetchSessionsToPick(client.chi, "lineMode");
  if (sessions.length === 0) return client.emitChange(NO_OTHER_SESSION);

  const body = sessions.map(formatSessionLine).join("\n");
  client.emitChange({ ...infoEntry("Type /resume and one of these ids:"), body });
}

/** Waits until a turn's ending or question has been printed, and returns its exit code. */
async function waitForTurn(client: SessionClient, turnId: string | undefined): Promise<number> {
  const { chi, id, view } = client;
  if (id === undefined || turnId === undefined) return EXIT.ok;

  const { status, cursor, question } = await chi.wait(id, { turnId });

  const isPrinted = (): boolean => {
    if (question && view.question?.id === question.id) return true;
    return view.cursor >= cursor;
  };
  while (!isPrinted()) await once(client, "change");

  return getExitCode(status);
}

function formatEntries(entries: Entry[]): string[] {
  return entries.map(formatEntry).filter((text) => text !== "");
}

function formatEntry(entry: Entry): string {
  const { mark, title, text, tag, body, format, fold, footer = [] } = entry;
  if (format === "markdown" && !mark) return body ?? "";

  // Nothing can be unfolded here, so only tools' output and thinking are folded.
  const isFolded = format === "output" && fold !== undefined && fold <= 0;
  const { lines, hiddenCount } = foldBody(isFolded ? entry : { body }, false);
  if (hiddenCount > 0) lines.unshift(`(${formatCount(hiddenCount, "more line")})`);

  const head = joinParts([mark && MARKS[mark].ascii, title, text, tag && `(${tag})`], " ");
  const indented = [...lines, ...footer.map(toOneLine)].map((line) => `  ${line}`);
  return joinParts([head, ...indented], "\n");
}

function formatOpenQuestion(question: Question): string {
  const options = question.options.map(
    (label, index) => `  ${index + 1}. ${formatOptionLabel(question, label)}`,
  );
  const hint = `  (${formatTypingHint(question)})`;

  return [...formatEntries(questionEntries(question)), ...options, hint].join("\n");
}
