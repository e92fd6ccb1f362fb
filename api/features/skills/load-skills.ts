// Skills and command files are both Markdown with front matter, and each is a slash command. A
// skill is also named in the prompt, for the model to choose. `Skill` here stands for either.
import { basename, dirname, join } from "node:path";
import { headOf } from "../../base/truncate.ts";
import type { SlashCommand } from "../../contract/sessions.ts";
import { BUILT_IN_COMMANDS, TERMINAL_COMMANDS } from "../../contract/slash-commands.ts";
import { findRealPath } from "../project/folders.ts";
import type { SetupReader } from "../project/setup-reader.ts";
import { type FoundFile, findFiles } from "./find-files.ts";
import type { FrontMatter } from "./front-matter.ts";

const MAX_FILE_BYTES = 512 * 1024;
const MAX_NAME_CHARACTERS = 100;
const MAX_DESCRIPTION_CHARACTERS = 1024;
const MAX_SUMMARY_CHARACTERS = 200;

/** Each would let a cloned file loosen a rule, run a program or choose what is spent. */
const UNUSED_FIELDS = ["allowed-tools", "hooks", "model", "context", "agent"];
/** This command comes with an MCP server. */
const MCP_COMMAND = "mcp";

export interface Skill {
  kind: FoundFile["kind"];
  name: string;
  /** A shorter name that works too: that of a command's file, without its folders. */
  alias?: string;
  /** With the links to its folder resolved, so that a sandbox reaches it. */
  path: string;
  description: string;
  argumentHint?: string;
  body: string;
  isForModel: boolean;
  isForUser: boolean;
}

/** Reads a session's skills and command files. Of two with one name, the nearer is used. */
export async function loadSkills(reader: SetupReader): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  const realPaths = new Set<string>();

  for (const found of findFiles(reader)) {
    // Projects link one folder of skills under each agent's name.
    const realPath = findRealPath(found.path) ?? found.path;
    if (realPaths.has(realPath)) continue;
    realPaths.add(realPath);

    const loaded = await readSkill(reader, found);
    if (!loaded) continue;

    const { skill, remarks } = loaded;
    const item = { kind: found.kind, path: found.path, name: skill.name };
    const winner = skills.get(skill.name);
    if (winner) {
      reader.notePassedOver({ ...item, detail: `${winner.path} has the same name` });
    } else {
      skills.set(skill.name, skill);
      reader.noteLoaded({ ...item, detail: remarks.join("; ") || undefined });
    }
  }
  return [...skills.values()];
}

/** Returns how a skill is listed among the slash commands. */
export function describeAsCommand({ name, argumentHint = "", description }: Skill): SlashCommand {
  const usage = `/${name} ${shorten(argumentHint, MAX_SUMMARY_CHARACTERS)}`.trim();
  return { name, usage, summary: shorten(description, MAX_SUMMARY_CHARACTERS) };
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${headOf(text, length - 1)}…` : text;
}

async function readSkill(
  reader: SetupReader,
  found: FoundFile,
): Promise<{ skill: Skill; remarks: string[] } | undefined> {
  const { kind, path, origin } = found;
  const passOver = (detail: string): undefined =>
    void reader.notePassedOver({ kind, path, detail });

  const file = await reader.read(path, origin, MAX_FILE_BYTES);
  if (file.kind === "missing") return passOver("it is not a file, or a link to one");
  if (file.kind === "too_large") return passOver(`it is over ${MAX_FILE_BYTES / 1024} KiB`);
  if (file.kind === "refused") return passOver(file.reason);

  // The YAML parser is slow to load, and most folders have no skills.
  const { parseFlag, parseFrontMatter } = await import("./front-matter.ts");
  const matter = parseFrontMatter(reader.context.workspace.secretMask.maskText(file.text));
  const { fields, body } = matter;

  const description = findDescription(matter);
  if (!description) return passOver("it is empty");

  const ownName = getName(found, fields.get("name"));
  if (!ownName) return passOver("its name has no letter or digit");

  const remarks: string[] = [];
  const unused = UNUSED_FIELDS.filter((field) => fields.has(field));
  if (unused.length > 0) remarks.push(`not used: ${unused.join(", ")}`);

  const isTaken = isChisName(ownName);
  if (isTaken) remarks.push(`/${ownName} is chi's own`);

  const skill: Skill = {
    kind,
    name: isTaken ? `${origin.kind}:${ownName}` : ownName,
    alias: getAlias(found),
    path: join(findRealPath(dirname(path)) ?? dirname(path), basename(path)),
    description,
    argumentHint: fields.get("argument-hint"),
    body: body || description,
    isForModel: kind === "skill" && parseFlag(fields.get("disable-model-invocation")) !== true,
    isForUser: parseFlag(fields.get("user-invocable")) !== false,
  };
  return { skill, remarks };
}

/** Without a description, the body's first line serves as one. */
function findDescription({ fields, body }: FrontMatter): string {
  const written = [fields.get("description"), fields.get("when-to-use")].filter(Boolean).join(" ");
  const firstLine = /[\p{L}\p{N}].*/u.exec(body)?.[0] ?? "";
  return shorten(written || firstLine.trim(), MAX_DESCRIPTION_CHARACTERS);
}

/** A skill has the name that it declares, or its folder's. A command's folders end in a colon. */
function getName({ kind, names }: FoundFile, declared = ""): string {
  if (kind === "command") return toCommandName(names.join(":").replace(/\.md$/i, ""));
  return toCommandName(declared.replace(/ #.*/, "")) || toCommandName(names.at(-1) ?? "");
}

function getAlias({ kind, names }: FoundFile): string | undefined {
  const last = names.at(-1) ?? "";
  const alias = toCommandName(kind === "command" ? last.replace(/\.md$/i, "") : last);
  return isChisName(alias) ? undefined : alias;
}

function toCommandName(text: string): string {
  const name = headOf(text.normalize("NFC").toLowerCase(), MAX_NAME_CHARACTERS);
  return name.replace(/[^\p{L}\p{N}_.:-]+/gu, "-").replace(/^[.:-]+|[.:-]+$/g, "");
}

function isChisName(name: string): boolean {
  if (name === MCP_COMMAND || TERMINAL_COMMANDS.has(name)) return true;
  return BUILT_IN_COMMANDS.some((each) => each.name === name);
}
