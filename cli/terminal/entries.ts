// The transcript's entries: what is said of each thing, on the screen and in line mode alike.
// Their text is escaped when it is laid out, not here.
import type { Answer, Message, Question, Schemas } from "chi-sdk";
import { formatCount, shortenId } from "../io/output.ts";
import type { Tone } from "./theme.ts";

export type ToolCall = Schemas["ToolCall"];

/** The sign in the margin for each kind of entry: on the screen, and in line mode. */
export const MARKS = {
  banner: { symbol: "χ", ascii: "" },
  user: { symbol: "❯", ascii: ">" },
  info: { symbol: "·", ascii: "-" },
  warning: { symbol: "!", ascii: "!" },
  thinking: { symbol: "∴", ascii: "-" },
  pending: { symbol: "○", ascii: "o" },
  running: { symbol: "●", ascii: "*" },
  success: { symbol: "✓", ascii: "+" },
  failure: { symbol: "✗", ascii: "x" },
  question: { symbol: "?", ascii: "?" },
  card: { symbol: "▌", ascii: "#" },
} as const;

export interface Entry {
  mark?: keyof typeof MARKS;
  tone?: Tone;
  /** Stands out before `text`. */
  title?: string;
  text?: string;
  /** Follows `text`, faintly. */
  tag?: string;
  body?: string;
  format?: "markdown" | "diff" | "output";
  /** Plain lines under `body`, and apart from it. */
  footer?: string[];
  /** How many lines of `body` show while it is folded. Below zero, they are its last lines. */
  fold?: number;
  /** Entries of one group have no empty line between them. */
  group?: string;
  /** A later entry with the same key takes this one's place. */
  key?: string;
  /** The event that it comes from. */
  seq?: number;
}

/** The tool whose question and answer are shown in place of its call. */
export const ASK_TOOL = "ask_user_question";

/** Tools whose output is counted, and hidden until it is unfolded. */
const READING_TOOLS = ["read", "grep", "glob", "web_fetch"];

/** The arguments that say best what a call is about. */
const SUBJECT_ARGUMENTS = ["command", "pattern", "path", "url", "question", "query"];

/** The last line of a command's result when it failed. The call itself is `ok`, since it ran. */
const COMMAND_FAILURE = /(?<=^|\n)\[(?:Exit code (\d+)|Ended by (SIG\w+))\.\]$/;

const MAX_TITLE_LENGTH = 2000;
const MAX_CALL_LENGTH = 240;
const MAX_ANSWERED_QUESTION_LENGTH = 200;

export const EARLIER_HIDDEN = infoEntry(
  "The earlier part of this session is not shown. /earlier adds more of it.",
);
export const ALL_SHOWN = infoEntry("The session is shown from its start.");
export const NO_OTHER_SESSION = infoEntry("There is no other session.");

export function infoEntry(text: string): Entry {
  return { mark: "info", tone: "dim", text, group: "notices" };
}

export function warningEntry(text: string): Entry {
  return { mark: "warning", tone: "warn", text, group: "notices" };
}

export function failureEntry(text: string): Entry {
  return { mark: "failure", tone: "bad", text };
}

/** Joins the parts that have text. */
export function joinParts(parts: Array<string | undefined>, separator = " · "): string {
  return parts.filter(Boolean).join(separator);
}

/** A prompt or a steer, or faintly, anything else that the model reads as the user's. */
export function userEntry({ kind, source, text, images = [], files = [] }: Message): Entry {
  const origin = joinParts([kind, source && `from ${source}`], " ");
  if (kind && kind !== "steer") {
    return { mark: "info", tone: "dim", text: origin, body: text, format: "output", fold: 6 };
  }

  const imageTags = images.map(({ name, width, height }) => `image ${name} ${width}×${height}`);
  const fileTags = files.map(({ name, bytes }) => `file ${name} ${formatBytes(bytes)}`);
  const entry: Entry = {
    mark: "user",
    tone: "accent",
    tag: joinParts([origin, ...imageTags, ...fileTags]),
    fold: 12,
  };

  const [firstLine = "", ...rest] = text.split("\n");
  if (firstLine.length > MAX_TITLE_LENGTH) return { ...entry, body: text };
  return { ...entry, title: firstLine, body: rest.join("\n") };
}

function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 1e6) return `${(bytes / 1000).toFixed(1)} kB`;
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The model's thinking and text. They look the same while written, so nothing moves at the end. */
export function replyEntries(reply: Pick<Message, "text" | "reasoning">): Entry[] {
  const reasoning = reply.reasoning?.trim();
  const text = reply.text.trim();

  const entries: Entry[] = [];
  if (reasoning) entries.push(thinkingEntry(reasoning));
  if (text) entries.push({ body: text, format: "markdown" });
  return entries;
}

export function thinkingEntry(reasoning: string): Entry {
  const text = `Thinking, ${formatCount(reasoning.split(/\s+/).length, "word")}`;
  return { mark: "thinking", tone: "dim", text, body: reasoning, format: "output", fold: 0 };
}

/** A tool's name and one line on its arguments. */
export function callEntry({ name, arguments: input }: ToolCall): Entry {
  const subject = describeArguments(input);
  const [line = ""] = subject.slice(0, MAX_CALL_LENGTH).split("\n");
  return { title: name, text: line === subject ? line : `${line} …`, group: "tools" };
}

function describeArguments(input: ToolCall["arguments"]): string {
  const values = SUBJECT_ARGUMENTS.map((name) => input[name]);
  const subject = values.filter((value) => typeof value === "string").join("  ");
  if (subject) return subject;

  return Object.keys(input).length > 0 ? JSON.stringify(input) : "";
}

/** A finished call. `call` is undefined when it began before the first event that was read. */
export function resultEntry(call: ToolCall | undefined, result: Message): Entry {
  const { tool_name: name = "tool", tool_status: status, diff, images = [] } = result;
  const body = result.text.trimEnd();
  const entry: Entry = {
    ...callEntry(call ?? { id: "", name, arguments: {} }),
    body,
    format: "output",
  };

  if (status !== "ok") {
    const tone = status === "error" ? "bad" : "warn";
    return { ...entry, mark: "failure", tone, tag: status, fold: -6 };
  }

  const failure = name === "execute" ? COMMAND_FAILURE.exec(body) : null;
  if (failure) {
    const [, code, signal] = failure;
    const output = body.slice(0, failure.index).trimEnd();
    const tag = code ? `exit ${code}` : signal;
    return { ...entry, mark: "failure", tone: "bad", tag, body: output, fold: -6 };
  }

  const success: Entry = { ...entry, mark: "success", tone: "good" };
  if (diff) return withDiff(success, diff);
  if (images.length > 0) return { ...success, tag: formatCount(images.length, "image"), fold: 0 };

  if (READING_TOOLS.includes(name)) {
    return { ...success, tag: formatCount(body.split("\n").length, "line"), fold: 0 };
  }
  return { ...success, fold: -4 };
}

function withDiff(entry: Entry, diff: string): Entry {
  const firstHunk = Math.max(0, diff.search(/^@@/m));
  const body = diff.slice(firstHunk).trimEnd();

  const added = body.match(/^\+/gm)?.length ?? 0;
  const removed = body.match(/^-/gm)?.length ?? 0;
  return { ...entry, body, format: "diff", tag: `+${added} −${removed}`, fold: 24 };
}

/** A plugin's card. One with no title only removes the card with its id. */
export function cardEntry({ id, title, body, level, actions }: Schemas["Card"]): Entry {
  const key = `card ${id}`;
  if (!title) return { key };

  const footer = actions.map(({ label, command }) => `[${label}] ${command}`);
  const tone = level === "warn" ? "warn" : "accent";
  return { mark: "card", tone, title, body: body.trim(), format: "markdown", footer, key };
}

/** An open question, without its options. */
export function questionEntries({ text, header, approval, relayed_from }: Question): Entry[] {
  const group = "question";
  const [title, ...rest] = text.split("\n");
  const relay = relayed_from && `asked by the delegate ${shortenId(relayed_from)}`;

  const head: Entry = {
    mark: "question",
    tone: "warn",
    title,
    tag: joinParts([header, relay]),
    group,
  };
  if (!approval) return [{ ...head, body: rest.join("\n").trim() }];

  // The command is never folded: it is what the person decides on.
  const { command, cwd, preview, rule, reason } = approval;
  const entries: Entry[] = [{ ...head, body: command && `$ ${command}` }];
  if (cwd) entries.push({ tone: "warn", text: `In ${cwd}`, group });

  const format = /^@@/m.test(preview ?? "") ? "diff" : undefined;
  entries.push({ body: preview?.trimEnd(), format, fold: 24, group });
  entries.push({ tone: "dim", text: `Rule ${rule}: ${reason}`, group });
  return entries;
}

/** An answered question in one line: what was asked, the answer, and who gave it. */
export function answerEntry(
  question: Question | undefined,
  answer: Answer,
  sender: Schemas["Sender"] | undefined,
): Entry {
  const asked = question?.approval?.command ?? question?.text;
  const title = asked?.slice(0, MAX_ANSWERED_QUESTION_LENGTH).split("\n")[0];

  const choice = answer.dismiss ? "Dismissed" : answer.options?.join(", ");
  const text = `→ ${joinParts([choice, answer.text], ": ")}`;

  return {
    mark: "question",
    tone: "accent",
    title,
    text,
    tag: describeSender(sender),
    group: "tools",
  };
}

function describeSender(sender: Schemas["Sender"] | undefined): string {
  if (sender?.parent) return "by another agent";
  if (!sender || sender.token === "local") return "";
  return `by ${sender.token}`;
}
