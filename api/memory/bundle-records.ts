// Reads what is recorded of installed bundles. It is here, below bundles/, because the records say
// who owns a memory.
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { isObject, type Json, objectOf, textOf } from "../base/json.ts";
import type { Paths } from "../config/paths.ts";
import { isFile, namesIn, readText } from "./files.ts";
import { getBundlesFolder, type Scope } from "./folders.ts";
import { parseIndex } from "./index-text.ts";
import { toMemoryName } from "./names.ts";
import type { ScopeFolder } from "./scope-folder.ts";

export interface RecordedMemory {
  /** Of the bundle's own text, which is kept in bases/. */
  checksum: string;
  /** Whether the last upgrade could not be merged with the user's edits. */
  conflict: boolean;
  description: string | undefined;
}

/**
 * `.bundles/NAME/manifest.json`, which the gem reads and writes too. A key that is missing or
 * misshapen reads as empty.
 */
export interface BundleRecord {
  name: string;
  folder: string;
  version: string;
  scope: Scope;
  source: string;
  /** The key of a project bundle's project. The gem does not record it. */
  project: string | undefined;
  /** By file name. */
  files: Map<string, RecordedMemory>;
  /** The checksums of its rules, scripts and plugin, by path inside `folder`. */
  assets: Map<string, string>;
  /** The whole record, so that keys which only the gem knows survive an upgrade. */
  raw: Json;
  /** Why the record could not be read. */
  damage: string | undefined;
}

/** Every installed bundle, sorted by name. */
export function bundleRecords(paths: Paths): BundleRecord[] {
  const root = getBundlesFolder(paths);
  return namesIn(root)
    .filter((name) => !name.startsWith(".") && isFile(join(root, name, "manifest.json")))
    .map((name) => readRecord(join(root, name), name));
}

/** The names of the bundles that own a memory's file. */
export function findOwningBundles(paths: Paths, folder: ScopeFolder, file: string): string[] {
  // Where a record cannot tell, the index line's `from NAME` does.
  const indexedOwner = parseIndex(folder.readIndex()).get(toMemoryName(file))?.bundle;

  const isOwner = (record: BundleRecord): boolean => {
    if (record.damage) return record.name === indexedOwner;
    if (!record.files.has(file) || record.scope !== folder.scope) return false;
    if (record.scope === "system") return true;
    if (record.project) return folder.path.endsWith(`/${record.project}`);
    return record.name === indexedOwner;
  };
  const owners = bundleRecords(paths).filter(isOwner);
  return owners.map((record) => record.name);
}

/** The hex digits of a checksum that is written with or without `sha256:`. */
export function parseChecksum(value: unknown): string {
  const text = textOf(value).trim().toLowerCase();
  return text.replace(/^sha256:/, "");
}

/** Whether a name is that of a visible file, with no folder in it. */
export function isPlainFileName(name: string): boolean {
  return /^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(name);
}

function readRecord(folder: string, name: string): BundleRecord {
  const { raw, damage } = readJsonObject(join(folder, "manifest.json"));
  const project = textOf(raw.project);

  return {
    name,
    folder,
    version: textOf(raw.version),
    scope: raw.scope === "project" ? "project" : "system",
    source: textOf(raw.source),
    project: isPlainFileName(project) ? project : undefined,
    files: parseMemories(raw),
    assets: parseAssets(raw),
    raw,
    damage,
  };
}

function readJsonObject(path: string): Pick<BundleRecord, "raw" | "damage"> {
  try {
    const raw: unknown = JSON.parse(readText(path) ?? "");
    if (isObject(raw)) return { raw, damage: undefined };
    return { raw: {}, damage: `${path} is not a JSON object` };
  } catch (error) {
    return { raw: {}, damage: `${path} cannot be read (${messageOf(error)})` };
  }
}

function parseMemories(raw: Json): Map<string, RecordedMemory> {
  const memories = new Map<string, RecordedMemory>();
  for (const [file, { checksum, conflict, description }] of listFileEntries(raw.files)) {
    if (!file.endsWith(".md")) continue;

    memories.set(file, {
      checksum: parseChecksum(checksum),
      conflict: Boolean(conflict),
      description: typeof description === "string" ? description : undefined,
    });
  }
  return memories;
}

function parseAssets(raw: Json): Map<string, string> {
  const pluginFile = textOf(objectOf(raw.plugin).file);
  const byFolder = {
    guardrails: raw.guardrails,
    scripts: raw.scripts,
    plugin: { [pluginFile]: raw.plugin },
  };

  const assets = new Map<string, string>();
  for (const [folder, files] of Object.entries(byFolder)) {
    for (const [file, { sha256 }] of listFileEntries(files)) {
      assets.set(`${folder}/${file}`, parseChecksum(sha256));
    }
  }
  return assets;
}

/** The entries of an object that is keyed by file name. A key that could leave a folder is skipped. */
function listFileEntries(value: unknown): [string, Json][] {
  return Object.entries(objectOf(value))
    .filter(([file]) => isPlainFileName(file))
    .map(([file, entry]) => [file, objectOf(entry)]);
}
