import { parseDocument, type SchemaOptions } from "yaml";
import { messageOf } from "../base/errors.ts";
import { decodeText } from "../base/text-file.ts";
import { Refusal } from "../contract/refusal.ts";
import { SCOPES, type Scope } from "../memory/folders.ts";
import { DESCRIPTION_CHARS, oneLine } from "../memory/index-text.ts";
import { INDEX, nameFault } from "../memory/names.ts";
import type { DeclaredSettings } from "./installed-plugins.ts";
import { hexOf, isMapping, isPlainFileName, type Mapping, mappingOf, stringOf } from "./records.ts";

export interface Need {
  command: string;
  why?: string;
  hint?: string;
}

export interface Manifest {
  name: string;
  version: string;
  scope: Scope | undefined;
  description: string;
  requiresChi: string;
  trustLevel: string;
  /** A checksum is empty where the manifest gives none. */
  files: Map<string, { sha256: string; description: string | undefined }>;
  scripts: Map<string, string>;
  plugin: { file: string; sha256: string; required: boolean } | undefined;
  needs: Need[];
  settings: DeclaredSettings | undefined;
  sessionSettings: DeclaredSettings | undefined;
  /** Keys that mean nothing to chi. */
  unused: string[];
}

const KEYS =
  "name version scope description requires_chi trust_level files scripts plugin needs settings session_settings".split(
    " ",
  );

export const isBundleName = (name: string): boolean => /^\w[\w.-]{0,99}$/.test(name);

function mistake(what: string): Refusal {
  return new Refusal("invalid_request", `The bundle's manifest.yml has a mistake: ${what}.`);
}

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

/** A list of names, or a mapping from names. */
function entriesOf(raw: Mapping, key: string): [string, unknown][] {
  const value = raw[key] ?? {};
  if (isMapping(value)) return Object.entries(value);
  if (Array.isArray(value) && value.every(stringOf)) return value.map((name) => [name, undefined]);
  throw mistake(`${key} must be a list of names or a mapping`);
}

const checksumOf = (entry: unknown): string => hexOf(isMapping(entry) ? entry.sha256 : entry);

function parseFiles(raw: Mapping): Manifest["files"] {
  const files: Manifest["files"] = new Map();
  for (const [file, entry] of entriesOf(raw, "files")) {
    const fault = memoryFileFault(file);
    if (fault) throw mistake(`${JSON.stringify(file)} in files ${fault}`);
    const given = mappingOf(entry).description;
    const description =
      typeof given === "string"
        ? [...oneLine(given)].slice(0, DESCRIPTION_CHARS).join("")
        : undefined;
    files.set(file, { sha256: checksumOf(entry), description });
  }
  return files;
}

export function memoryFileFault(file: string): string | undefined {
  if (!file.endsWith(".md")) return "does not end in .md";
  return file === `${INDEX}.md` ? "would replace the index" : nameFault(file.slice(0, -3));
}

function parsePlugin(value: unknown): Manifest["plugin"] {
  if (value === undefined || value === null) return undefined;
  const { file, sha256, required = "false" } = mappingOf(value);
  if (!/^\w[\w.-]*\.(m?js|rb)$/.test(stringOf(file))) {
    throw mistake("plugin.file must name a .js, .mjs or .rb file at the top of the bundle");
  }
  if (!/^(true|false|yes|no)$/i.test(stringOf(required)))
    throw mistake("plugin.required must be true or false");
  return {
    file: stringOf(file),
    sha256: hexOf(sha256),
    required: /^[ty]/i.test(stringOf(required)),
  };
}

export function parseNeeds(value: unknown): Need[] {
  return [value ?? []].flat().map((item) => {
    const { command, why, hint } = isMapping(item) ? item : { command: item };
    if (!/^[A-Za-z0-9][\w.+-]*$/.test(stringOf(command)))
      throw mistake("each of needs must be a command's name");
    const said = Object.entries({ why, hint }).filter(([, text]) => stringOf(text));
    return { command: stringOf(command), ...Object.fromEntries(said) };
  });
}

export function parseManifest(bytes: Buffer): Manifest {
  // Every scalar is read as text, so that version 1.10 and a checksum of digits stay as typed.
  const raw = mappingOf(
    parseYaml("manifest.yml", bytes, { schema: "failsafe", customTags: ["null"], merge: true }),
  );
  const text = (key: string): string => oneLine(stringOf(raw[key]));
  if (!isBundleName(text("name")))
    throw mistake("name must be one word of letters, digits, _, . or -");
  if (!text("version")) throw mistake("version is missing");
  const scope = SCOPES.find((each) => each === text("scope").toLowerCase());
  if (text("scope") && !scope) throw mistake("scope must be system or project");
  if ([raw.includes ?? []].flat().length > 0) {
    const why =
      "it includes bundles that come with the samagotchi gem. Install each from its own folder";
    throw new Refusal("invalid_request", `${text("name")} is a profile: ${why}.`);
  }
  const scripts = new Map(
    entriesOf(raw, "scripts").map(([file, entry]) => [file, checksumOf(entry)]),
  );
  if (![...scripts.keys()].every(isPlainFileName))
    throw mistake("each of scripts must name a file in scripts/");
  const settings = (key: string): DeclaredSettings | undefined =>
    raw[key]
      ? Object.fromEntries(
          entriesOf(raw, key).map(([name, type]) => [name, stringOf(type) || "any"]),
        )
      : undefined;
  const isSet = (value: unknown): boolean => Object.keys(value ?? {}).length > 0;
  return {
    name: text("name"),
    version: text("version"),
    scope,
    description: text("description"),
    requiresChi: oneLine([raw.requires_chi ?? []].flat().join(", ")),
    trustLevel: text("trust_level"),
    files: parseFiles(raw),
    scripts,
    plugin: parsePlugin(raw.plugin),
    needs: parseNeeds(raw.needs),
    settings: settings("settings"),
    sessionSettings: settings("session_settings"),
    unused: Object.keys(raw).filter((key) => !KEYS.includes(key) && isSet(raw[key])),
  };
}
