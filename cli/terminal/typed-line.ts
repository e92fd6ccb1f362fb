// What a typed line means: one of the terminal's own commands, an answer, or a message with images.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Answer, Question } from "chi-sdk";

/** What the terminal does by itself, in place of sending the line. */
export type TerminalAction = "cancel" | "dismiss" | "earlier" | "leave";

interface TerminalCommand {
  name: string;
  action: TerminalAction;
  summary: string;
}

export const TERMINAL_COMMANDS: readonly TerminalCommand[] = [
  { name: "cancel", action: "cancel", summary: "Cancel the running turn" },
  { name: "dismiss", action: "dismiss", summary: "Decline to answer the open question" },
  { name: "earlier", action: "earlier", summary: "Show the messages before the first one here" },
  { name: "detach", action: "leave", summary: "Leave; the session goes on" },
  { name: "exit", action: "leave", summary: "The same as /detach" },
  { name: "quit", action: "leave", summary: "The same as /detach" },
];

/** What the session's own /help cannot know. */
export const TERMINAL_HELP = TERMINAL_COMMANDS.map(
  ({ name, summary }) => `/${name.padEnd(9)}${summary}`,
).join("\n");

/** Numbers such as `2` or `1,3`, with an optional `: reason`. */
const NUMBERED_ANSWER = /^(\d+(?:[ ,]+\d+)*)(?::\s+(.+))?$/s;

/** A word after an optional `@`: in double quotes, in single quotes, or with backslash escapes. */
const WORD = /(?<=^|\s)(@?)(?:"([^"\n]{1,4096})"|'([^'\n]{1,4096})'|((?:\\.|[^\s\\]){1,4096}))/g;
const IMAGE_EXTENSION = /\.(png|jpe?g|gif|webp|bmp|tiff?|heic|heif)$/i;

/** Returns the action of the terminal's own command that the line is, if it is one. */
export function parseTerminalAction(line: string): TerminalAction | undefined {
  const typed = line.toLowerCase();
  return TERMINAL_COMMANDS.find(({ name }) => typed === `/${name}`)?.action;
}

export function isYesOrNo(line: string): boolean {
  return /^(y|yes|n|no|ok|okay|allow|approve)[.!]?$/i.test(line);
}

/**
 * Reads a line as an answer: a label, options' numbers, or free text where the question takes it.
 * Returns undefined when the line is a message or a command, and throws when it is a failed answer.
 */
export function parseAnswer(question: Question, line: string): Answer | undefined {
  if (question.call) return parseToolResult(line);

  const { options, allow_freeform } = question;
  const label = options.find((option) => option.toLowerCase() === line.toLowerCase());
  if (label !== undefined) return { options: [label] };

  const [, numbers, text] = NUMBERED_ANSWER.exec(line) ?? [];
  const chosen = numbers?.split(/[ ,]+/).map((number) => options[Number(number) - 1]);
  if (chosen?.every((option) => option !== undefined)) return { options: chosen, text };

  if (allow_freeform) {
    const isCommand = /^(\/[a-z][\w.:-]*(\s|$)|!)/i.test(line);
    return isCommand ? undefined : { text: line };
  }

  if (chosen) throw new Error(`The options are numbered 1 to ${options.length}.`);

  if (isYesOrNo(line)) {
    const range = `1 is "${options[0]}" and ${options.length} is "${options.at(-1)}"`;
    throw new Error(`To answer, type a number: ${range}.`);
  }

  return undefined;
}

/** A program may be about to answer, so what the person types is a message unless it says so. */
function parseToolResult(line: string): Answer | undefined {
  const [, word, text = ""] = /^\/(result|error)(?:\s+(.*))?$/is.exec(line) ?? [];
  if (word === undefined) return undefined;

  return word.toLowerCase() === "error" ? { text, is_error: true } : { text };
}

/**
 * Returns the images that a message names: each `@path`, and each absolute path of an existing
 * file, as a terminal types it when a file is dropped. A bare `logo.png` is only talk of a file.
 */
export function findImagePaths(message: string, home: string): string[] {
  // A message with images is never a command, so a command's arguments are left alone.
  if (/^(!|\/[\w-]+(\s|$))/.test(message)) return [];

  const paths = new Set<string>();
  for (const [, at, doubleQuoted, singleQuoted, bare = ""] of message.matchAll(WORD)) {
    const word = doubleQuoted ?? singleQuoted ?? unescapeWord(bare);
    if (!IMAGE_EXTENSION.test(word)) continue;

    const path = word.startsWith("~/") ? join(home, word.slice(2)) : word;
    if (at || (path.startsWith("/") && existsSync(path))) paths.add(path);
  }

  return [...paths];
}

/** Drops the sentence's punctuation after a word, and the backslashes in it. */
function unescapeWord(word: string): string {
  return word.replace(/[.,;:!?)]{1,3}$/, "").replace(/\\(.)/g, "$1");
}
