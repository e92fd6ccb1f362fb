import { join } from "node:path";
import { sha256Hex } from "../base/hash.ts";
import { textOf } from "../base/json.ts";
import { type BundleRecord, bundleRecords } from "../memory/bundle-records.ts";
import { readBytes } from "../memory/files.ts";
import type { Scope } from "../memory/folders.ts";
import { toMemoryName } from "../memory/names.ts";
import type { ScopeFolder } from "../memory/scope-folder.ts";

import { isRubyPlugin } from "./installed-plugins.ts";
import { parseNeeds } from "./manifest.ts";
import {
  type BundleContext,
  getInstalledRecord,
  getMemoryFolder,
  toPrintable,
} from "./operation.ts";
import { isEdited } from "./place-memories.ts";
import { findUnmetNeeds } from "./requirements.ts";

/** `behind` is modified, with an upgrade that could not be merged. */
type FileState = "ok" | "modified" | "missing" | "behind";

export interface FileStatus {
  path: string;
  kind: "memory" | "overlay" | "guardrails" | "scripts" | "plugin";
  state: FileState;
}

export interface BundleStatus {
  name: string;
  version: string;
  scope: Scope;
  description: string;
  source: string;
  files: FileStatus[];
  warnings: string[];
}

export interface StatusResult {
  bundles: BundleStatus[];
  /** To print. */
  lines: string[];
}

/** Reports every file of one bundle, or of all. */
export function status(context: BundleContext, name?: string): StatusResult {
  const { paths } = context;
  const records = name === undefined ? bundleRecords(paths) : [getInstalledRecord(paths, name)];
  const bundles = records.map((record) => getBundleStatus(context, record));

  return createResult(bundles, bundles.flatMap(formatDetails));
}

/** Reports each bundle on one line. */
export function list(context: BundleContext): StatusResult {
  const { bundles } = status(context);
  const nameWidth = Math.max(...bundles.map((bundle) => bundle.name.length));
  const versionWidth = Math.max(...bundles.map((bundle) => bundle.version.length));

  const lines = bundles.map((bundle) => {
    const columns = [
      bundle.name.padEnd(nameWidth),
      bundle.version.padEnd(versionWidth),
      bundle.scope.padEnd("project".length),
      bundle.description,
      ...listFlags(bundle).map((flag) => `[${flag}]`),
    ];
    return columns.filter(Boolean).join("  ").trimEnd();
  });
  return createResult(bundles, lines);
}

function createResult(bundles: BundleStatus[], lines: string[]): StatusResult {
  if (bundles.length === 0) return { bundles, lines: ["No bundles are installed."] };
  return { bundles, lines: lines.map(toPrintable) };
}

function getBundleStatus(context: BundleContext, record: BundleRecord): BundleStatus {
  const { name, version, scope, source, raw } = record;
  const folder = getMemoryFolder(context, record);

  const files: FileStatus[] = [];
  for (const path of record.files.keys()) {
    const kind = folder.isOverlay(toMemoryName(path)) ? "overlay" : "memory";
    files.push({ path, kind, state: getMemoryState(record, folder, path) });
  }
  for (const path of record.assets.keys()) {
    files.push({ path, kind: getAssetKind(path), state: getAssetState(record, path) });
  }

  const unmetNeeds = findUnmetNeeds(parseNeeds(raw.needs), context.env);
  const warnings = [...listWarnings(record, files), ...unmetNeeds];
  return { name, version, scope, description: textOf(raw.description), source, files, warnings };
}

function getMemoryState(record: BundleRecord, folder: ScopeFolder, file: string): FileState {
  const current = readBytes(join(folder.path, file));
  if (!current) return "missing";

  if (record.files.get(file)?.conflict) {
    const waiting = readBytes(join(record.folder, "incoming", file));
    return waiting?.equals(current) ? "ok" : "behind";
  }
  return isEdited(record, file, current) ? "modified" : "ok";
}

function getAssetKind(path: string): FileStatus["kind"] {
  if (path.startsWith("plugin/")) return "plugin";
  if (path.startsWith("scripts/")) return "scripts";
  return "guardrails";
}

function getAssetState(record: BundleRecord, path: string): FileState {
  const current = readBytes(join(record.folder, path));
  if (!current) return "missing";

  // The gem records "dev" for a file that is linked to its source.
  const checksum = record.assets.get(path);
  return checksum === "dev" || checksum === sha256Hex(current) ? "ok" : "modified";
}

function listWarnings(record: BundleRecord, files: FileStatus[]): string[] {
  const warnings: string[] = [];
  if (record.damage) warnings.push(`${record.damage}.`);

  const ruby = textOf(record.raw.skipped_plugin) || [...record.assets.keys()].find(isRubyPlugin);
  if (ruby)
    warnings.push(`The Ruby plugin ${ruby} is not loaded: chi runs JavaScript plugins only.`);

  for (const { path } of files.filter((file) => file.state === "behind")) {
    warnings.push(`The bundle's newer ${path} waits in ${join(record.folder, "incoming")}.`);
  }
  return warnings;
}

function listFlags({ files, warnings }: BundleStatus): string[] {
  const flags = new Set<string>(files.map((file) => file.state));
  flags.delete("ok");
  if (warnings.length > 0) flags.add("has warnings");
  return [...flags];
}

function formatDetails({ name, version, scope, source, files, warnings }: BundleStatus): string[] {
  const fileLines = files.map(({ path, kind, state }) => {
    const suffix = kind === "overlay" ? " (overlay)" : "";
    return `  ${state.padEnd("modified".length)}  ${path}${suffix}`;
  });

  return [
    `${name} ${version} (${scope} scope) from ${source}`,
    ...fileLines,
    ...warnings.map((warning) => `  Warning: ${warning}`),
  ];
}
