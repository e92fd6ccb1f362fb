import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { stringify } from "yaml";
import { Refusal } from "../contract/refusal.ts";
import { bytesOf, namesIn, type Scope } from "../memory/folders.ts";
import { listFolder } from "../memory/listing.ts";
import { baseOf, nameFault } from "../memory/names.ts";
import { bundleBudget, packArchive } from "./archive.ts";
import { sha256 } from "./contents.ts";
import { FilePlan } from "./file-plan.ts";
import { declaredSettings } from "./installed-plugins.ts";
import { isBundleName } from "./manifest.ts";
import { type BundleContext, folderOf, printable } from "./operation.ts";
import { type BundleRecord, bundleRecords, type Mapping, mappingOf, ownersOf } from "./records.ts";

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
  lines: string[];
}

/** Adds the rules, scripts and plugin of the installed bundle to `files`, and returns their manifest keys. */
function carryOver(record: BundleRecord, files: Map<string, Buffer>): Mapping {
  const { raw } = record;
  const scripts: Mapping = {};
  let plugin: Mapping | undefined;
  for (const path of record.assets.keys()) {
    const content = bytesOf(join(record.folder, path));
    if (!content)
      throw new Refusal(
        "not_found",
        `${path} of ${record.name} is missing. Upgrade the bundle first.`,
      );
    const checksum = `sha256:${sha256(content)}`;
    files.set(path.replace(/^plugin\//, ""), content);
    if (path.startsWith("plugin/")) plugin = { ...mappingOf(raw.plugin), sha256: checksum };
    if (path.startsWith("scripts/")) scripts[basename(path)] = checksum;
  }
  const settings = (names: unknown, types: unknown): unknown =>
    Object.keys(mappingOf(types)).length > 0 ? declaredSettings(names, types) : names;
  return {
    requires_chi: raw.requires_chi,
    trust_level: raw.trust_level,
    needs: raw.needs,
    plugin,
    scripts,
    settings: settings(raw.settings, raw.setting_types),
    session_settings: settings(raw.session_settings, raw.session_setting_types),
  };
}

function writeOut(out: string, files: Map<string, Buffer>, force: boolean): void {
  const archive = packArchive(out, files);
  const taken =
    existsSync(out) && (archive ? !force : !statSync(out).isDirectory() || namesIn(out).length > 0);
  if (taken) {
    const wayOut = archive
      ? "Pick another --out, or replace it with --force."
      : "Give --out a new or empty folder.";
    throw new Refusal("conflict", `${out} exists. ${wayOut}`);
  }
  const plan = new FilePlan();
  if (archive) plan.write(out, Buffer.from(archive), 0o666);
  else for (const [path, content] of files) plan.write(join(out, path), content, 0o666);
  plan.apply();
}

/** Packs memories, with their overlays and descriptions, as a bundle. */
export function build(context: BundleContext, options: BuildOptions): BuildResult {
  const { name, memories = [] } = options;
  if (!isBundleName(name))
    throw new Refusal(
      "invalid_request",
      "A bundle's name is one word of letters, digits, _, . or -.",
    );
  const record = bundleRecords(context.paths).find((each) => each.name === name);
  const version = options.version || record?.version || "0.1.0";
  const scope = options.scope ?? record?.scope ?? "system";
  const folder = folderOf(context, { scope, project: record?.project });
  const entries = listFolder(folder).filter((entry) => entry.file && !nameFault(entry.name));
  const named = memories.map((memory) => {
    const entry = entries.find((each) => [each.name, `${each.name}.md`].includes(memory));
    if (!entry)
      throw new Refusal(
        "not_found",
        `There is no ${scope} memory named ${memory}. \`chi memory ls\` lists them.`,
      );
    return entry;
  });

  const lines: string[] = [];
  const files = new Map<string, Buffer>();
  const listed: Mapping = {};
  for (const entry of named.length > 0 ? named : entries) {
    const owners = ownersOf(context.paths, folder, `${entry.name}.md`);
    if (named.length === 0 && owners.length > 0 && !owners.includes(name)) {
      lines.push(
        `Left out ${entry.name}, which belongs to the bundle ${owners[0]}. Name it to include it.`,
      );
      continue;
    }
    for (const each of [entry.name, ...entry.overlays.map((key) => `${entry.name}.${key}`)]) {
      const content = readFileSync(folder.file(each));
      const checksum = `sha256:${sha256(content)}`;
      // Even an empty description tells the installer that a dotted name is no overlay.
      const described = each === entry.name && (entry.description || baseOf(each));
      files.set(`${each}.md`, content);
      listed[`${each}.md`] = described
        ? { sha256: checksum, description: entry.description }
        : checksum;
    }
  }
  const carried = record && carryOver(record, files);
  if (files.size === 0)
    throw new Refusal("not_found", `There are no ${scope} memories of your own to pack.`);
  const description = options.description ?? record?.raw.description;
  files.set(
    "manifest.yml",
    Buffer.from(stringify({ name, version, description, scope, files: listed, ...carried })),
  );
  const spend = bundleBudget();
  for (const content of files.values()) spend(content.length);

  const out = resolve(context.dir, options.out ?? `${name}.zip`);
  writeOut(out, files, options.force ?? false);
  const summary = `Built ${name} ${version}, with ${files.size} files: ${out}`;
  return {
    name,
    version,
    out,
    files: [...files.keys()],
    lines: [...lines, summary].map(printable),
  };
}
