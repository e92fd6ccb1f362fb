// The `---` block that opens a skill or a command. Much that people have is not valid YAML, as with
// `description: Use when: …` or `argument-hint: [a] [b]`, so one bad field costs no other.
import { parseDocument } from "yaml";

const BLOCK = /^\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const FIELD_START = /^(?=["']?[\w-]+["']?[ \t]*:)/m;
const FIELD = /^["']?([\w-]+)["']?[ \t]*:([\s\S]*)$/;
/** A value that only YAML can read: a quoted one, or a block after `|` or `>`. */
const NEEDS_YAML = /^["'|>]/;

export interface FrontMatter {
  /** Each value as one line of text, by its key in lower case and with `-` for `_`. */
  fields: Map<string, string>;
  body: string;
}

export function parseFrontMatter(text: string): FrontMatter {
  const fields = new Map<string, string>();
  const [whole = "", block = ""] = BLOCK.exec(text) ?? [];

  for (const field of removeIndent(block).split(FIELD_START)) {
    const [, key, value = ""] = FIELD.exec(field) ?? [];
    if (key) fields.set(key.toLowerCase().replaceAll("_", "-"), parseValue(value));
  }

  // Text between two horizontal rules is part of the body.
  const isProse = fields.size === 0 && block.trim() !== "";
  return { fields, body: text.slice(isProse ? 0 : whole.length).trim() };
}

/** Reads `true` and `false` in any of YAML's spellings. Anything else is undefined. */
export function parseFlag(value = ""): boolean | undefined {
  if (/^(true|yes|on)\b/i.test(value)) return true;
  return /^(false|no|off)\b/i.test(value) ? false : undefined;
}

function removeIndent(block: string): string {
  const indent = /^([ \t]*)\S/m.exec(block)?.[1] ?? "";
  return indent ? `\n${block}`.replaceAll(`\n${indent}`, "\n") : block;
}

function parseValue(source: string): string {
  const written = source.replace(/\n#.*/g, "").trim();
  const value = NEEDS_YAML.test(written) ? (parseScalar(source) ?? removeMarks(written)) : written;
  return value.replace(/\s+/g, " ").trim();
}

function parseScalar(source: string): string | undefined {
  const document = parseDocument(`value: ${source}`, { schema: "failsafe" });
  if (document.errors.length > 0) return undefined;

  const value = document.get("value");
  return typeof value === "string" ? value : undefined;
}

function removeMarks(written: string): string {
  return written.replace(/^[|>][+-]?/, "").replace(/^(["'])([\s\S]*)\1$/, "$2");
}
