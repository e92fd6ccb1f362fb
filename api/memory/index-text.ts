// The text of a scope's index.md: one line for each memory, among whatever else the user wrote.
//   - **style** · system · 2026-02-11 · 240 · from team — House style
import type { Scope } from "./folders.ts";

export const MAX_DESCRIPTION_CHARS = 200;
export const INDEX_HEADING = "# Memory Index";

/** A separator or nothing must follow the name, so `- **never** do this` is the user's prose. */
const LINE = /^-\s+\*\*(.+?)\*\*\s*([·•:—].*)?$/;
const ONLY_DESCRIPTION = /^()[:—](.*)$/;
const FIELDS_AND_DESCRIPTION = /^(.*?)(?:\s—(?:\s|$)(.*))?$/;
const DATE_FIELD = /^\d{4}-\d\d-\d\d$/;
const BUNDLE_FIELD = /^from\s(\S+)$/;
/** The scope, date, size and bundle, which chi keeps up to date. */
const MAINTAINED_FIELD = /^(project|system|\d{4}-\d\d-\d\d|\d+|from\s\S+)$/;

export interface IndexLine {
  name: string;
  date: string | undefined;
  bundle: string | undefined;
  description: string;
  /** Fields that the user added between the dots. */
  extras: string[];
}

export interface LineUpdate {
  name: string;
  scope: Scope;
  bytes: number;
  /** When blank, the line keeps its description. */
  description?: string | undefined;
  /** When undefined, the line keeps its bundle; null takes it off. */
  bundle?: string | null | undefined;
}

/** The memories' lines, by name. Of two lines for one name, the first counts. */
export function parseIndex(text: string): Map<string, IndexLine> {
  const lines = text.split("\n").flatMap((line) => parseIndexLine(line) ?? []);
  return new Map(lines.reverse().map((line) => [line.name, line]));
}

/** Undefined for a line that is not a memory's. */
export function parseIndexLine(line: string): IndexLine | undefined {
  const [, name, rest = ""] = LINE.exec(line) ?? [];
  if (!name) return undefined;

  const parts = ONLY_DESCRIPTION.exec(rest) ?? FIELDS_AND_DESCRIPTION.exec(rest);
  const [, head = "", description = ""] = parts ?? [];
  const fields = head.split(/[·•]/).map((field) => field.trim());

  return {
    name,
    date: fields.find((field) => DATE_FIELD.test(field)),
    bundle: fields.map((field) => BUNDLE_FIELD.exec(field)?.[1]).find(Boolean),
    description: description.trim(),
    extras: fields.filter((field) => field && !MAINTAINED_FIELD.test(field)),
  };
}

/** Adds or refreshes one memory's line, and leaves every other line as it is. */
export function setIndexLine(text: string, update: LineUpdate): string {
  const lines = (text.trim() ? text : `${INDEX_HEADING}\n\n`).split("\n");
  const at = lines.findIndex((line) => LINE.exec(line)?.[1] === update.name);
  const old = parseIndexLine(lines[at] ?? "");
  const line = formatIndexLine(update, old);
  if (old) return lines.with(at, line).join("\n");

  if (lines.at(-1) === "") lines.pop();
  return [...lines, line, ""].join("\n");
}

/** Removes the lines of the memories that `shouldRemove` picks. */
export function removeIndexLines(text: string, shouldRemove: (name: string) => boolean): string {
  const kept = text.split("\n").filter((line) => {
    const name = LINE.exec(line)?.[1];
    return name === undefined || !shouldRemove(name);
  });
  return kept.join("\n");
}

function formatIndexLine(update: LineUpdate, old: IndexLine | undefined): string {
  const bundle = update.bundle === undefined ? old?.bundle : update.bundle;
  const description = update.description || old?.description;

  const fields = [`- **${update.name}**`, update.scope, formatLocalDate(new Date()), update.bytes];
  if (bundle) fields.push(`from ${bundle}`);
  if (old) fields.push(...old.extras);

  const head = fields.join(" · ");
  return description ? `${head} — ${description}` : head;
}

/** Turns each run of white space and control characters into one space. */
export function toOneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** YYYY-MM-DD in this machine's time zone. */
export function formatLocalDate(at: Date): string {
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
