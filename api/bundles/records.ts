import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Paths } from "../config/paths.ts";
import { bundlesFolder, isFile, namesIn, type Scope, textOf } from "../memory/folders.ts";
import { indexLines } from "../memory/index-text.ts";
import type { ScopeFolder } from "../memory/scope-folder.ts";

export type Mapping = Record<string, unknown>;

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const mappingOf = (value: unknown): Mapping => (isMapping(value) ? value : {});
export const stringOf = (value: unknown): string => (typeof value === "string" ? value : "");
/** A checksum's hex digits, with or without its `sha256:`. */
export const hexOf = (value: unknown): string =>
  stringOf(value)
    .trim()
    .toLowerCase()
    .replace(/^sha256:/, "");

/** `.bundles/NAME/manifest.json`, which the gem reads and writes too. A key that is missing or misshapen is empty. */
export interface BundleRecord {
  name: string;
  folder: string;
  version: string;
  scope: Scope;
  source: string;
  /** The key of a project bundle's project. The gem does not record it. */
  project: string | undefined;
  /** By file name. `checksum` is that of the bundle's own text, which is kept in bases/. */
  files: Map<string, { checksum: string; conflict: boolean; description: string | undefined }>;
  /** Checksums, by path inside `folder`. */
  assets: Map<string, string>;
  /** The whole record, so that keys which only the gem knows survive an upgrade. */
  raw: Mapping;
  /** Why the record could not be read. */
  damage: string | undefined;
}

export const isJavaScript = (file: string): boolean => /\.m?js$/.test(file);
export const isPlainFileName = (name: string): boolean =>
  /^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(name);

function readJson(path: string): { raw: Mapping; damage: string | undefined } {
  try {
    const raw: unknown = JSON.parse(textOf(path) ?? "");
    return isMapping(raw)
      ? { raw, damage: undefined }
      : { raw: {}, damage: `${path} is not a JSON object` };
  } catch (error) {
    return { raw: {}, damage: `${path} cannot be read (${messageOf(error)})` };
  }
}

function readRecord(folder: string, name: string): BundleRecord {
  const { raw, damage } = readJson(join(folder, "manifest.json"));
  const entries = (value: unknown): [string, Mapping][] =>
    Object.entries(mappingOf(value)).flatMap(([file, entry]) =>
      isPlainFileName(file) ? [[file, mappingOf(entry)]] : [],
    );
  const files: BundleRecord["files"] = new Map();
  for (const [file, { checksum, conflict, description }] of entries(raw.files)) {
    const said = typeof description === "string" ? description : undefined;
    if (file.endsWith(".md"))
      files.set(file, { checksum: hexOf(checksum), conflict: !!conflict, description: said });
  }
  const plugin = { [stringOf(mappingOf(raw.plugin).file)]: raw.plugin };
  const assets = new Map<string, string>();
  for (const [kind, listed] of Object.entries({
    guardrails: raw.guardrails,
    scripts: raw.scripts,
    plugin,
  })) {
    for (const [file, { sha256 }] of entries(listed)) assets.set(`${kind}/${file}`, hexOf(sha256));
  }
  const project = isPlainFileName(stringOf(raw.project)) ? stringOf(raw.project) : undefined;
  const scope = raw.scope === "project" ? "project" : "system";
  const [version, source] = [stringOf(raw.version), stringOf(raw.source)];
  return { name, folder, version, scope, source, project, files, assets, raw, damage };
}

/** Every installed bundle, by name. */
export function bundleRecords(paths: Paths): BundleRecord[] {
  const root = bundlesFolder(paths);
  return namesIn(root)
    .filter((name) => !name.startsWith(".") && isFile(join(root, name, "manifest.json")))
    .map((name) => readRecord(join(root, name), name));
}

/** The names of the bundles that own a memory file. */
export function ownersOf(paths: Paths, folder: ScopeFolder, file: string): string[] {
  const marked = indexLines(folder.index()).get(file.slice(0, -3))?.bundle;
  const isHere = ({ name, scope, project }: BundleRecord): boolean =>
    scope === folder.scope &&
    (scope === "system" || (project ? folder.path.endsWith(`/${project}`) : name === marked));
  return bundleRecords(paths)
    .filter((record) =>
      record.damage ? record.name === marked : record.files.has(file) && isHere(record),
    )
    .map(({ name }) => name);
}
