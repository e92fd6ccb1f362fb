import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { stringify } from "yaml";
import { type Json, objectOf } from "../base/json.ts";
import { Refusal } from "../contract/refusal.ts";
import { type BundleRecord, bundleRecords, findOwningBundles } from "../memory/bundle-records.ts";
import { namesIn, readBytes } from "../memory/files.ts";
import type { Scope } from "../memory/folders.ts";
import { findNameFault, findOverlayBase } from "../memory/names.ts";
import type { MemoryEntry, ScopeFolder } from "../memory/scope-folder.ts";
import { packArchive, SizeLimit } from "./archive.ts";
import { formatChecksum } from "./checksum.ts";
import { FilePlan } from "./file-plan.ts";
import { isBundleName } from "./manifest.ts";
import { type BundleContext, getMemoryFolder, toPrintable } from "./operation.ts";
import { declaredSettings } from "./setting-types.ts";

export interface BuildOptions {
  name: string;
  version?: string | undefined;
  description?: string | undefined;
  /** Whose memories to pack: the system's, unless said otherwise. */
  scope?: Scope | undefined;
  /** Without any, every memory that no other bundle owns. */
  memories?: string[] | undefined;
  /** A .zip (by default NAME.zip), .tar.gz, .tgz or .tar, or else a folder. */
  out?: string | undefined;
  /** Replaces an archive that exists. */
  force?: boolean | undefined;
}

export interface BuildResult {
  name: string;
  version: string;
  out: string;
  files: string[];
  /** To print. */
  lines: string[];
}

/** The new bundle's files, by path. */
type PackedFiles = Map<string, Buffer>;

const FIRST_VERSION = "0.1.0";
/** What is built is for sharing, so the umask alone limits it. */
const SHARED_FILE_MODE = 0o666;

/**
 * Packs memories, with their overlays and descriptions, as a bundle. If a bundle of that name is
 * installed, its rules, scripts and plugin go in too.
 */
export function build(context: BundleContext, options: BuildOptions): BuildResult {
  const { name } = options;
  if (!isBundleName(name)) {
    throw new Refusal(
      "invalid_request",
      "A bundle's name is one word of letters, digits, _, . or -.",
    );
  }

  const installed = bundleRecords(context.paths).find((record) => record.name === name);
  const version = options.version || installed?.version || FIRST_VERSION;
  const description = options.description ?? installed?.raw.description;
  const scope = options.scope ?? installed?.scope ?? "system";
  const folder = getMemoryFolder(context, { scope, project: installed?.project });
  const { entries, notices } = selectMemories(context, folder, options);

  const files: PackedFiles = new Map();
  const memoryKeys = addMemories(files, folder, entries);
  const assetKeys = installed && addAssets(files, installed);
  if (files.size === 0) {
    throw new Refusal("not_found", `There are no ${scope} memories of your own to pack.`);
  }

  const manifest = { name, version, description, scope, files: memoryKeys, ...assetKeys };
  files.set("manifest.yml", Buffer.from(stringify(manifest)));
  const limit = new SizeLimit();
  for (const content of files.values()) limit.countFile(content.length);

  const out = resolve(context.dir, options.out ?? `${name}.zip`);
  const archive = packArchive(out, files);
  if (archive) writeArchive(out, archive, options.force ?? false);
  else writeFolder(out, files);

  const lines = [...notices, `Built ${name} ${version}, with ${files.size} files: ${out}`];
  return { name, version, out, files: [...files.keys()], lines: lines.map(toPrintable) };
}

function selectMemories(
  { paths }: BundleContext,
  folder: ScopeFolder,
  { name, memories = [] }: BuildOptions,
): { entries: MemoryEntry[]; notices: string[] } {
  const all = folder.listEntries().filter((entry) => entry.file && !findNameFault(entry.name));
  if (memories.length > 0) {
    return { entries: memories.map((wanted) => getEntry(all, wanted, folder.scope)), notices: [] };
  }

  const entries: MemoryEntry[] = [];
  const notices: string[] = [];
  for (const entry of all) {
    const owners = findOwningBundles(paths, folder, `${entry.name}.md`);
    if (owners.length === 0 || owners.includes(name)) {
      entries.push(entry);
      continue;
    }

    notices.push(
      `Left out ${entry.name}, which belongs to the bundle ${owners[0]}. Name it to include it.`,
    );
  }
  return { entries, notices };
}

function getEntry(entries: MemoryEntry[], wanted: string, scope: Scope): MemoryEntry {
  const entry = entries.find(({ name }) => wanted === name || wanted === `${name}.md`);
  if (entry) return entry;

  throw new Refusal(
    "not_found",
    `There is no ${scope} memory named ${wanted}. \`chi memory ls\` lists them.`,
  );
}

/** Returns the manifest's `files`. */
function addMemories(files: PackedFiles, folder: ScopeFolder, entries: MemoryEntry[]): Json {
  const addFile = (name: string): string => {
    const content = readFileSync(folder.getFile(name));
    files.set(`${name}.md`, content);
    return formatChecksum(content);
  };

  const listed: Json = {};
  for (const { name, description, overlays } of entries) {
    const sha256 = addFile(name);
    // Even an empty description tells the installer that a dotted name is no overlay.
    const needsDescription = description !== "" || findOverlayBase(name) !== undefined;
    listed[`${name}.md`] = needsDescription ? { sha256, description } : sha256;

    for (const key of overlays) listed[`${name}.${key}.md`] = addFile(`${name}.${key}`);
  }
  return listed;
}

/** Adds the installed bundle's rules, scripts and plugin, and returns the manifest's keys for them. */
function addAssets(files: PackedFiles, { name, folder, assets, raw }: BundleRecord): Json {
  const scripts: Json = {};
  let plugin: Json | undefined;

  for (const path of assets.keys()) {
    const content = readBytes(join(folder, path));
    if (!content) {
      throw new Refusal("not_found", `${path} of ${name} is missing. Upgrade the bundle first.`);
    }

    const sha256 = formatChecksum(content);
    files.set(path.replace(/^plugin\//, ""), content);
    if (path.startsWith("plugin/")) plugin = { ...objectOf(raw.plugin), sha256 };
    if (path.startsWith("scripts/")) scripts[basename(path)] = sha256;
  }

  return {
    requires_chi: raw.requires_chi,
    trust_level: raw.trust_level,
    needs: raw.needs,
    plugin,
    scripts,
    settings: toManifestSettings(raw.settings, raw.setting_types),
    session_settings: toManifestSettings(raw.session_settings, raw.session_setting_types),
  };
}

/** A plain list of names, unless one of them has a type. */
function toManifestSettings(names: unknown, types: unknown): unknown {
  const hasTypes = Object.keys(objectOf(types)).length > 0;
  return hasTypes ? declaredSettings(names, types) : names;
}

function writeArchive(out: string, archive: Uint8Array, force: boolean): void {
  if (existsSync(out) && !force) {
    throw new Refusal("conflict", `${out} exists. Pick another --out, or replace it with --force.`);
  }

  const plan = new FilePlan();
  plan.write(out, Buffer.from(archive), SHARED_FILE_MODE);
  plan.apply();
}

function writeFolder(out: string, files: PackedFiles): void {
  const isFree = !existsSync(out) || (statSync(out).isDirectory() && namesIn(out).length === 0);
  if (!isFree) throw new Refusal("conflict", `${out} exists. Give --out a new or empty folder.`);

  const plan = new FilePlan();
  for (const [path, content] of files) plan.write(join(out, path), content, SHARED_FILE_MODE);
  plan.apply();
}
