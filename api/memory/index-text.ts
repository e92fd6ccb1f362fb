import type { Scope } from "./folders.ts";

export const DESCRIPTION_CHARS = 200;

const HEADING = "# Memory Index\n\n";
/** The bold name must be followed by a separator or nothing, so `- **never** do this` is the user's prose. */
const LINE = /^-\s+\*\*(.+?)\*\*\s*([·•:—].*)?$/;
const MAINTAINED = /^(project|system|\d{4}-\d\d-\d\d|\d+|from\s\S+)$/;

export interface IndexLine {
  name: string;
  date: string | undefined;
  bundle: string | undefined;
  description: string;
  /** Fields that the user added between the dots. */
  extras: string[];
}

function parseLine(line: string): IndexLine | undefined {
  const [, name, rest = ""] = LINE.exec(line) ?? [];
  if (!name) return undefined;
  const [, head = "", description = ""] =
    /^()[:—](.*)$/.exec(rest) ?? /^(.*?)(?:\s—(?:\s|$)(.*))?$/.exec(rest) ?? [];
  const fields = head.split(/[·•]/).map((field) => field.trim());
  return {
    name,
    date: fields.find((field) => /^\d{4}-\d\d-\d\d$/.test(field)),
    bundle: fields.map((field) => /^from\s(\S+)$/.exec(field)?.[1]).find(Boolean),
    description: description.trim(),
    extras: fields.filter((field) => field && !MAINTAINED.test(field)),
  };
}

/** By name; the first line for a name counts. */
export function indexLines(text: string): Map<string, IndexLine> {
  const lines = text.split("\n").flatMap((line) => parseLine(line) ?? []);
  return new Map(lines.reverse().map((line) => [line.name, line]));
}

export function withoutLines(text: string, drop: (name: string) => boolean): string {
  const keep = (line: string): boolean => {
    const name = LINE.exec(line)?.[1];
    return name === undefined || !drop(name);
  };
  return text.split("\n").filter(keep).join("\n");
}

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

export function localDate(at: Date): string {
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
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

/** Adds or refreshes one memory's line, and leaves every other line as it is. */
export function withLine(text: string, update: LineUpdate): string {
  const lines = (text.trim() ? text : HEADING).split("\n");
  const at = lines.findIndex((line) => LINE.exec(line)?.[1] === update.name);
  const old = parseLine(lines[at] ?? "");
  const bundle = update.bundle === undefined ? old?.bundle : update.bundle;
  const description = update.description || old?.description;
  const fields = [`- **${update.name}**`, update.scope, localDate(new Date()), update.bytes];
  if (bundle) fields.push(`from ${bundle}`);
  const line =
    [...fields, ...(old?.extras ?? [])].join(" · ") + (description ? ` — ${description}` : "");
  if (old) return lines.with(at, line).join("\n");
  return [...(lines.at(-1) === "" ? lines.slice(0, -1) : lines), line, ""].join("\n");
}
