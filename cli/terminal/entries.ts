// What the transcript says of each thing, for the screen and the line mode alike. Nothing here is escaped yet.

import type { Answer, Message, Question, Schemas } from "chi-sdk";
import { count } from "../output.ts";
import type { Tone } from "./theme.ts";

export type ToolCall = Schemas["ToolCall"];

export interface Entry {
  mark?: string;
  tone?: Tone;
  /** Stands out before `text`. */
  title?: string;
  text?: string;
  /** Follows `text`, faintly. */
  tag?: string;
  body?: string;
  format?: "markdown" | "diff" | "output";
  /** Plain lines under `body`, and apart from it. */
  foot?: string[];
  /** How many lines of `body` show while it is folded; below zero, its last ones. */
  fold?: number;
  /** Entries of one group have no empty line between them. */
  group?: string;
  /** A later entry with the same key takes this one's place. */
  key?: string;
  /** The event that it tells of. */
  seq?: number;
}

export const info = (text: string): Entry => ({ mark: "·", tone: "dim", text, group: "news" });
export const warning = (text: string): Entry => ({ mark: "!", tone: "warn", text, group: "news" });
export const failure = (text: string): Entry => ({ mark: "✗", tone: "bad", text });

export const NOT_SHOWN = info(
  "The earlier part of this session is not shown. /earlier adds more of it.",
);
export const ALL_SHOWN = info("The session is shown from its start.");

export function userEntry({ kind, source, text, images = [] }: Message): Entry {
  const from = [kind, source && `from ${source}`].filter(Boolean).join(" ");
  if (kind && kind !== "steer")
    return { mark: "·", tone: "dim", text: from, body: text, format: "output", fold: 6 };
  const [first = "", ...rest] = text.split("\n");
  const tag = [
    from,
    ...images.map(({ name, width, height }) => `image ${name} ${width}×${height}`),
  ];
  const said = first.length > 2000 ? { body: text } : { title: first, body: rest.join("\n") };
  return { mark: "❯", tone: "accent", ...said, tag: tag.filter(Boolean).join(" · "), fold: 12 };
}

/** The same for a message that is being written and for the finished one, so that nothing moves when it ends. */
export function replyEntries({
  text,
  reasoning = "",
}: Pick<Message, "text" | "reasoning">): Entry[] {
  const words = count(reasoning.trim().split(/\s+/).length, "word");
  const thinking: Entry = {
    mark: "∴",
    tone: "dim",
    text: `Thinking, ${words}`,
    body: reasoning.trim(),
    fold: 0,
  };
  return [
    ...(reasoning.trim() ? [{ ...thinking, format: "output" } as const] : []),
    ...(text.trim() ? [{ body: text.trim(), format: "markdown" } as const] : []),
  ];
}

export function callEntry({ name, arguments: input }: ToolCall): Entry {
  const known = [input.command, input.pattern, input.path, input.url, input.question, input.query];
  const subject = known.filter((value) => typeof value === "string").join("  ");
  const whole = subject || (Object.keys(input).length > 0 ? JSON.stringify(input) : "");
  const [line = ""] = whole.slice(0, 240).split("\n");
  return { title: name, text: line === whole ? line : `${line} …`, group: "tools" };
}

/** The tool whose question and answer are shown in its place. */
export const ASKS = "ask_user_question";
const LOOKS_ONLY = ["read", "grep", "glob", "web_fetch"];

export function resultEntry(
  call: ToolCall | undefined,
  { tool_name, tool_status, text, diff, images }: Message,
): Entry {
  const entry = callEntry(call ?? { id: "", name: tool_name ?? "tool", arguments: {} });
  const output = { ...entry, body: text.trimEnd(), format: "output" } as const;
  if (tool_status !== "ok") {
    return {
      ...output,
      mark: "✗",
      tone: tool_status === "error" ? "bad" : "warn",
      tag: tool_status,
      fold: -6,
    };
  }
  const done = { ...output, mark: "✓", tone: "good" } as const;
  if (diff) {
    const body = diff.slice(Math.max(0, diff.search(/^@@/m))).trimEnd();
    const tag = `+${body.match(/^\+/gm)?.length ?? 0} −${body.match(/^-/gm)?.length ?? 0}`;
    return { ...done, body, format: "diff", tag, fold: 24 };
  }
  if (images?.length) return { ...done, tag: count(images.length, "image"), fold: 0 };
  if (!LOOKS_ONLY.includes(tool_name ?? "")) return { ...done, fold: -4 };
  return { ...done, tag: count(output.body.split("\n").length, "line"), fold: 0 };
}

/** A card with no title only takes its namesake away. */
export function cardEntry({ id, title, body, level, actions }: Schemas["Card"]): Entry {
  const key = `card ${id}`;
  if (!title) return { key };
  const foot = actions.map(({ label, command }) => `[${label}] ${command}`);
  const tone = level === "warn" ? "warn" : "accent";
  return { mark: "▌", tone, title, body: body.trim(), format: "markdown", foot, key };
}

/** An approval's command is never folded: it is what the person decides on. */
export function questionEntries({ text, header, approval, relayed_from }: Question): Entry[] {
  const [title, ...rest] = text.split("\n");
  const tag = [header, relayed_from && `asked by the delegate ${relayed_from.slice(0, 8)}`]
    .filter(Boolean)
    .join(" · ");
  const head: Entry = { mark: "?", tone: "warn", title, tag, group: "question" };
  if (!approval) return [{ ...head, body: rest.join("\n").trim() }];
  const format = /^@@/m.test(approval.preview ?? "") ? "diff" : undefined;
  return [
    { ...head, body: approval.command && `$ ${approval.command}` },
    ...(approval.cwd
      ? [{ tone: "warn", text: `In ${approval.cwd}`, group: "question" } as const]
      : []),
    { body: approval.preview?.trimEnd(), format, fold: 24, group: "question" },
    { tone: "dim", text: `Rule ${approval.rule}: ${approval.reason}`, group: "question" },
  ];
}

export function answerEntry(
  question: Question | undefined,
  answer: Answer,
  by: Schemas["Sender"] | undefined,
): Entry {
  const said = [answer.dismiss ? "Dismissed" : answer.options?.join(", "), answer.text]
    .filter(Boolean)
    .join(": ");
  const title = (question?.approval?.command ?? question?.text)?.slice(0, 200).split("\n")[0];
  const who = by?.parent ? "by another agent" : by && by.token !== "local" ? `by ${by.token}` : "";
  return { mark: "?", tone: "accent", title, text: `→ ${said}`, tag: who, group: "tools" };
}
