import { join } from "node:path";
import { bytesOf, type Scope } from "../memory/folders.ts";
import { sha256 } from "./contents.ts";
import { parseNeeds } from "./manifest.ts";
import { unmetNeeds } from "./needs.ts";
import { type BundleContext, folderOf, installedRecord, printable } from "./operation.ts";
import { isEdited } from "./place-memories.ts";
import { type BundleRecord, bundleRecords, stringOf } from "./records.ts";

export interface FileStatus {
  path: string;
  kind: "memory" | "overlay" | "guardrails" | "scripts" | "plugin";
  /** `behind` is modified, with an upgrade that could not be merged. */
  state: "ok" | "modified" | "missing" | "behind";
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

function statusOf(context: BundleContext, record: BundleRecord): BundleStatus {
  const { name, version, scope, source, raw } = record;
  const folder = folderOf(context, record);
  const memories = [...record.files].map(([path, { conflict }]): FileStatus => {
    const current = bytesOf(join(folder.path, path));
    const kind = folder.isOverlay(path.slice(0, -3)) ? "overlay" : "memory";
    if (!current) return { path, kind, state: "missing" };
    if (!conflict)
      return { path, kind, state: isEdited(record, path, current) ? "modified" : "ok" };
    return {
      path,
      kind,
      state: bytesOf(join(record.folder, "incoming", path))?.equals(current) ? "ok" : "behind",
    };
  });
  const assets = [...record.assets].map(([path, checksum]): FileStatus => {
    const current = bytesOf(join(record.folder, path));
    const kind = path.startsWith("plugin/")
      ? "plugin"
      : path.startsWith("scripts/")
        ? "scripts"
        : "guardrails";
    // The gem records "dev" for a file that is linked to its source.
    return {
      path,
      kind,
      state: !current ? "missing" : [sha256(current), "dev"].includes(checksum) ? "ok" : "modified",
    };
  });
  const ruby =
    stringOf(raw.skipped_plugin) || assets.find(({ path }) => /^plugin\/.*\.rb$/.test(path))?.path;
  const warnings = [
    ...(record.damage ? [`${record.damage}.`] : []),
    ...(ruby ? [`The Ruby plugin ${ruby} is not loaded: chi runs JavaScript plugins only.`] : []),
    ...memories
      .filter(({ state }) => state === "behind")
      .map(({ path }) => `The bundle's newer ${path} waits in ${join(record.folder, "incoming")}.`),
    ...unmetNeeds(parseNeeds(raw.needs), context.env),
  ];
  const description = stringOf(raw.description);
  return { name, version, scope, description, source, files: [...memories, ...assets], warnings };
}

export interface StatusResult {
  bundles: BundleStatus[];
  lines: string[];
}

function report(
  bundles: BundleStatus[],
  linesOf: (bundle: BundleStatus) => string[],
): StatusResult {
  return {
    bundles,
    lines:
      bundles.length > 0 ? bundles.flatMap(linesOf).map(printable) : ["No bundles are installed."],
  };
}

/** Every file of one bundle, or of all. */
export function status(context: BundleContext, name?: string): StatusResult {
  const records =
    name === undefined ? bundleRecords(context.paths) : [installedRecord(context.paths, name)];
  return report(
    records.map((record) => statusOf(context, record)),
    (bundle) => [
      `${bundle.name} ${bundle.version} (${bundle.scope} scope) from ${bundle.source}`,
      ...bundle.files.map(
        ({ path, kind, state }) =>
          `  ${state.padEnd(8)}  ${path}${kind === "overlay" ? " (overlay)" : ""}`,
      ),
      ...bundle.warnings.map((warning) => `  Warning: ${warning}`),
    ],
  );
}

/** A line for each bundle. */
export function list(context: BundleContext): StatusResult {
  const { bundles } = status(context);
  const width = (key: "name" | "version"): number =>
    Math.max(...bundles.map((bundle) => bundle[key].length));
  return report(bundles, ({ name, version, scope, description, files, warnings }) => {
    const states = new Set(files.map(({ state }) => state).filter((state) => state !== "ok"));
    const flags = [...states, ...(warnings.length > 0 ? ["has warnings"] : [])].map(
      (flag) => `[${flag}]`,
    );
    const columns = [
      name.padEnd(width("name")),
      version.padEnd(width("version")),
      scope.padEnd(7),
      description,
      ...flags,
    ];
    return [columns.filter(Boolean).join("  ").trimEnd()];
  });
}
