// What a typed line means: one of the terminal's own commands, an answer, or a message.
import type { Answer, Question, Schemas } from "chi-sdk";

/** What the terminal does by itself, in place of sending the line. */
export type TerminalAction = "cancel" | "dismiss" | "earlier" | "leave" | "new" | "resume";

type TerminalCommand = Schemas["SlashCommand"] & { action: TerminalAction };

export const TERMINAL_COMMANDS: readonly TerminalCommand[] = [
  define("/cancel", "cancel", "Cancel the running turn"),
  define("/dismiss", "dismiss", "Decline to answer the open question"),
  define("/earlier", "earlier", "Show the messages before the first one here"),
  define("/new", "new", "Start a new session, with this one's folder and settings"),
  define("/clear", "new", "The same as /new"),
  define("/resume [ID]", "resume", "Go to another session"),
  define("/detach", "leave", "Leave; the session goes on"),
  define("/exit", "leave", "The same as /detach"),
  define("/quit", "leave", "The same as /detach"),
];

/** What the session's own /help cannot know. */
export const TERMINAL_HELP = TERMINAL_COMMANDS.map(
  ({ usage, summary }) => `${usage.padEnd(14)}${summary}`,
).join("\n");

/** Numbers such as `2` or `1,3`, with an optional `: reason`. */
const NUMBERED_ANSWER = /^(\d+(?:[ ,]+\d+)*)(?::\s+(.+))?$/s;

function define(usage: string, action: TerminalAction, summary: string): TerminalCommand {
  return { name: usage.slice(1).replace(/ .*/, ""), usage, action, summary };
}

/** Returns the terminal's own command that a line is, if it is one. Throws if it is misused. */
export function parseTerminalCommand(
  line: string,
): { action: TerminalAction; argument: string } | undefined {
  const [, word = "", argument = ""] = /^\/(\w+)(?:\s+(.*))?$/s.exec(line) ?? [];
  const command = TERMINAL_COMMANDS.find(({ name }) => name === word.toLowerCase());
  if (!command) return undefined;

  const takesArgument = command.usage.includes(" ");
  if (argument && (!takesArgument || /\s/.test(argument))) {
    const way = "To send this as a message, put another word first.";
    throw new Error(`The command is ${command.usage}, with nothing after it. ${way}`);
  }
  return { action: command.action, argument };
}

/** Returns what a line asks of the front end, which shows things. Any other line is sent. */
export function parseDisplayAction(line: string): "earlier" | "leave" | "pick" | undefined {
  const action = TERMINAL_COMMANDS.find(({ name }) => line.toLowerCase() === `/${name}`)?.action;

  if (action === "resume") return "pick";
  return action === "earlier" || action === "leave" ? action : undefined;
}

/** Splits `/queue TEXT` or `/cut TEXT` into the message and its delivery. */
export function parseDelivery(line: string): { text: string; delivery?: "queue" | "cut" } {
  const [, word, text] = /^\/(queue|cut)\s+(.+)$/is.exec(line) ?? [];
  if (word === undefined || text === undefined) return { text: line };

  return { text, delivery: word.toLowerCase() === "cut" ? "cut" : "queue" };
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
