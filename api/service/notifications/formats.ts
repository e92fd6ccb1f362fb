// Writes a notification as each kind of receiver takes it. A session's text only ever goes where
// the receiver shows it as plain text.
import { headOf } from "../../base/truncate.ts";
import type { Notification, Wording } from "./notification.ts";

/** Well within ntfy's 4,096 bytes and, once escaped, the 3,000 characters of a Slack block. */
const MAX_BODY_LENGTH = 500;
const MAX_SUBJECT_LENGTH = 80;

/** Control characters other than tab and newline, and characters that reorder a line. */
const HIDDEN_CHARACTERS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

const JSON_HEADERS = { "content-type": "application/json" };

const NTFY_STYLES: Record<Wording["tone"], { tags: string; priority: string }> = {
  question: { tags: "question", priority: "high" },
  failure: { tags: "warning", priority: "high" },
  news: { tags: "robot", priority: "default" },
};

interface Content {
  /** By their names in lower case. */
  headers: Record<string, string>;
  body: string;
}

/** By the name that a receiver's `format` gives. */
export const FORMATS = { json: formatJson, ntfy: formatNtfy, slack: formatSlack };
export type FormatName = keyof typeof FORMATS;

export function isFormatName(name: string): name is FormatName {
  return Object.hasOwn(FORMATS, name);
}

function formatJson({ payload }: Notification): Content {
  return { headers: JSON_HEADERS, body: JSON.stringify(payload) };
}

function formatNtfy({ wording }: Notification): Content {
  const { tone, headline, subject, body, url } = shorten(wording);

  // As an RFC 2047 word, the title can be in any script, and nothing in it ends the header.
  const title = Buffer.from(subject ? `${headline}: ${subject}` : headline).toString("base64");
  const headers: Content["headers"] = {
    "content-type": "text/plain; charset=utf-8",
    title: `=?UTF-8?B?${title}?=`,
    ...NTFY_STYLES[tone],
  };
  if (url) headers.click = url;

  return { headers, body: body || headline };
}

function formatSlack({ wording }: Notification): Content {
  const { headline, subject, body, url } = shorten(wording);
  const texts = [subject, body].filter(Boolean).map(escapeForSlack);

  // Slack finds no mention, link or markup in `plain_text`.
  const blocks: object[] = [
    { type: "header", text: { type: "plain_text", text: headline } },
    ...texts.map((text) => ({ type: "section", text: { type: "plain_text", text, emoji: false } })),
  ];
  if (url) {
    const text = `<${escapeForSlack(url).replaceAll("|", "%7C")}|Open in chi>`;
    blocks.push({ type: "section", text: { type: "mrkdwn", text, verbatim: true } });
  }

  // `text` is what a phone's lock screen shows.
  const text = [headline, ...texts].join(": ");
  const plain = { mrkdwn: false, parse: "none", unfurl_links: false, unfurl_media: false };
  return { headers: JSON_HEADERS, body: JSON.stringify({ text, blocks, ...plain }) };
}

/** The space of no width is for Slack's look-alikes, which take a bare `@channel` for a mention. */
function escapeForSlack(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@(?=(channel|here|everyone|all)\b)/gi, "@\u200b");
}

/** Cuts the texts to what a phone shows, with the subject on one line. */
function shorten(wording: Wording): Wording {
  const subject = cut(wording.subject.replace(/\s+/g, " "), MAX_SUBJECT_LENGTH);
  return { ...wording, subject, body: cut(wording.body, MAX_BODY_LENGTH) };
}

function cut(text: string, length: number): string {
  const visible = text.replace(HIDDEN_CHARACTERS, "").trim();
  return visible.length > length ? `${headOf(visible, length)}…` : visible;
}
