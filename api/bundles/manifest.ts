import { parseDocument, type SchemaOptions } from "yaml";
import { messageOf } from "../base/errors.ts";
import { isObject, type Json, objectOf, textOf } from "../base/json.ts";
import { decodeText } from "../base/text-file.ts";
import { Refusal } from "../contract/refusal.ts";
import { isPlainFileName, parseChecksum } from "../memory/bundle-records.ts";
import { SCOPES, type Scope } from "../memory/folders.ts";
import { MAX_DESCRIPTION_CHARS, toOneLine } from "../memory/index-text.ts";
import { findNameFault, INDEX, toMemoryName } from "../memory/names.ts";
import type { NeededCommand } from "./requirements.ts";
import type { DeclaredSettings } from "./setting-types.ts";

/** A bundle's manifest.yml. A text or a checksum that it does not give is empty. */
export interface Manifest {
  name: string;
  version: string;
  scope: Scope | undefined;
  description: string;
  requiresChi: string;
  trustLevel: string;
  /** The memories, by file name. */
  files: Map<string, { sha256: string; description: string | undefined }>;
  /** Checksums, by file name. */
  scripts: Map<string, string>;
  plugin: { file: string; sha256: string; required: boolean } | undefined;
  needs: NeededCommand[];
  settings: DeclaredSettings | undefined;
  sessionSettings: DeclaredSettings | undefined;
  /** Keys that mean nothing to chi. */
  unused: string[];
}

const KNOWN_KEYS = new Set([
  "name",
  "version",
  "scope",
  "description",
  "requires_chi",
  "trust_level",
  "files",
  "scripts",
  "plugin",
  "needs",
  "settings",
  "session_settings",
]);

/** Reads every scalar as text, so that version 1.10 and a checksum of digits stay as typed. */
const SCALARS_AS_TEXT: SchemaOptions = { schema: "failsafe", customTags: ["null"], merge: true };

/** Refuses a manifest that has a mistake, and names it. */
export function parseManifest(bytes: Buffer): Manifest {
  const raw = objectOf(parseYaml("manifest.yml", bytes, SCALARS_AS_TEXT));
  const getLine = (key: string): string => toOneLine(textOf(raw[key]));

  const name = getLine("name");
  const version = getLine("version");
  if (!isBundleName(name))
    throw createMistake("name must be one word of letters, digits, _, . or -");
  if (!version) throw createMistake("version is missing");

  const scope = parseScope(getLine("scope"));
  if (toList(raw.includes).length > 0) {
    throw new Refusal(
      "invalid_request",
      `${name} is a profile: it includes bundles that come with the samagotchi gem. ` +
        "Install each from its own folder.",
    );
  }

  return {
    name,
    version,
    scope,
    description: getLine("description"),
    requiresChi: toOneLine(toList(raw.requires_chi).join(", ")),
    trustLevel: getLine("trust_level"),
    scripts: parseScripts(raw),
    files: parseFiles(raw),
    plugin: parsePlugin(raw.plugin),
    needs: parseNeeds(raw.needs),
    settings: parseSettings(raw, "settings"),
    sessionSettings: parseSettings(raw, "session_settings"),
    unused: Object.keys(raw).filter((key) => !KNOWN_KEYS.has(key) && !isEmpty(raw[key])),
  };
}

/** Parses one of a bundle's YAML files. `file` is for the refusal. */
export function parseYaml(file: string, bytes: Buffer, options: SchemaOptions): unknown {
  const document = parseDocument(decodeText(bytes), options);
  try {
    if (document.errors[0]) throw document.errors[0];
    return document.toJS();
  } catch (error) {
    const cause = messageOf(error).split("\n")[0]?.replace(/:$/, "");
    throw new Refusal("invalid_request", `The bundle's ${file} is not valid YAML: ${cause}.`);
  }
}

/** Parses `needs`, of a manifest or of a record. Each is a name, or an object with a `command`. */
export function parseNeeds(value: unknown): NeededCommand[] {
  return toList(value).map((item) => {
    const fields: Json = isObject(item) ? item : { command: item };
    const need: NeededCommand = { command: textOf(fields.command) };
    if (!/^[A-Za-z0-9][\w.+-]*$/.test(need.command)) {
      throw createMistake("each of needs must be a command's name");
    }

    if (textOf(fields.why)) need.why = textOf(fields.why);
    if (textOf(fields.hint)) need.hint = textOf(fields.hint);
    return need;
  });
}

export function isBundleName(name: string): boolean {
  return /^\w[\w.-]{0,99}$/.test(name);
}

/** Says why a file cannot be a memory, in words that follow its name in a sentence. */
export function findMemoryFileFault(file: string): string | undefined {
  if (!file.endsWith(".md")) return "does not end in .md";
  if (file === `${INDEX}.md`) return "would replace the index";
  return findNameFault(toMemoryName(file));
}

function parseScope(text: string): Scope | undefined {
  const scope = SCOPES.find((each) => each === text.toLowerCase());
  if (text && !scope) throw createMistake("scope must be system or project");
  return scope;
}

function parseFiles(raw: Json): Manifest["files"] {
  const files: Manifest["files"] = new Map();
  for (const [file, entry] of parseNamedEntries(raw, "files")) {
    const fault = findMemoryFileFault(file);
    if (fault) throw createMistake(`${JSON.stringify(file)} in files ${fault}`);

    const description = parseDescription(objectOf(entry).description);
    files.set(file, { sha256: parseEntryChecksum(entry), description });
  }
  return files;
}

function parseDescription(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  return [...toOneLine(value)].slice(0, MAX_DESCRIPTION_CHARS).join("");
}

function parseScripts(raw: Json): Manifest["scripts"] {
  const scripts: Manifest["scripts"] = new Map();
  for (const [file, entry] of parseNamedEntries(raw, "scripts")) {
    if (!isPlainFileName(file)) throw createMistake("each of scripts must name a file in scripts/");
    scripts.set(file, parseEntryChecksum(entry));
  }
  return scripts;
}

function parsePlugin(value: unknown): Manifest["plugin"] {
  if (value === undefined || value === null) return undefined;

  const { file, sha256, required = "false" } = objectOf(value);
  if (!/^\w[\w.-]*\.(m?js|rb)$/.test(textOf(file))) {
    throw createMistake("plugin.file must name a .js, .mjs or .rb file at the top of the bundle");
  }

  const isRequired = /^(true|yes)$/i.test(textOf(required));
  if (!isRequired && !/^(false|no)$/i.test(textOf(required))) {
    throw createMistake("plugin.required must be true or false");
  }
  return { file: textOf(file), sha256: parseChecksum(sha256), required: isRequired };
}

function parseSettings(raw: Json, key: string): DeclaredSettings | undefined {
  if (!raw[key]) return undefined;

  const entries = parseNamedEntries(raw, key);
  return Object.fromEntries(entries.map(([name, type]) => [name, textOf(type) || "any"]));
}

/** Parses a key that holds a list of names, or a mapping from names. */
function parseNamedEntries(raw: Json, key: string): [string, unknown][] {
  const value = raw[key] ?? {};
  if (isObject(value)) return Object.entries(value);
  if (Array.isArray(value) && value.every(textOf)) return value.map((name) => [name, undefined]);

  throw createMistake(`${key} must be a list of names or a mapping`);
}

/** An entry is a checksum, or an object with one. */
function parseEntryChecksum(entry: unknown): string {
  return parseChecksum(isObject(entry) ? entry.sha256 : entry);
}

function toList(value: unknown): unknown[] {
  return [value ?? []].flat();
}

function isEmpty(value: unknown): boolean {
  return Object.keys(value ?? {}).length === 0;
}

function createMistake(what: string): Refusal {
  return new Refusal("invalid_request", `The bundle's manifest.yml has a mistake: ${what}.`);
}
