import { basename } from "node:path";
import type { Json } from "../base/json.ts";
import { Refusal } from "../contract/refusal.ts";
import { type BundleRecord, bundleRecords } from "../memory/bundle-records.ts";
import { namesIn, readBytes } from "../memory/files.ts";
import type { Scope } from "../memory/folders.ts";
import type { ScopeFolder } from "../memory/scope-folder.ts";
import { formatChecksum, hasChecksum } from "./checksum.ts";
import { type Bundle, checkBundle } from "./contents.ts";
import { isJavaScript, isRubyPlugin } from "./installed-plugins.ts";
import {
  type BundleContext,
  BundleOperation,
  getMemoryFolder,
  type PlannedOperation,
  runOperation,
  toPrintable,
} from "./operation.ts";
import { type MemoryOutcome, OUTCOME_LABELS, placeMemories } from "./place-memories.ts";
import { findUnmetNeeds, satisfies } from "./requirements.ts";
import type { DeclaredSettings } from "./setting-types.ts";
import { isSameSource, readSource } from "./source.ts";

export interface InstallOptions {
  /** Wins over the manifest's. */
  scope?: Scope | undefined;
  /** Goes past a bad checksum or requires_chi, and takes the bundle's text over the user's. */
  force?: boolean | undefined;
  dryRun?: boolean | undefined;
}

export interface InstallResult {
  name: string;
  version: string;
  scope: Scope;
  memories: Record<string, MemoryOutcome>;
  /** The memories whose edits could not be merged. */
  behind: string[];
  trash: string | undefined;
  /** To print, warnings included. */
  lines: string[];
}

interface InstallRequest extends InstallOptions {
  command: "install" | "upgrade";
}

const PAST_TENSE = { install: "Installed", upgrade: "Upgraded", downgrade: "Downgraded" };

/** Installs from a folder, an archive or a git URL. Installing again from there is an upgrade. */
export async function install(
  context: BundleContext,
  source: string,
  options: InstallOptions = {},
): Promise<InstallResult> {
  const bundle = await loadBundle(context, source, options);
  const request: InstallRequest = { ...options, command: "install" };
  return runOperation(() => planInstall(context, bundle, request), options.dryRun);
}

/** `from` is a source, or the name of an installed bundle, which stands for its recorded source. */
export async function upgrade(
  context: BundleContext,
  from: string,
  options: InstallOptions = {},
): Promise<InstallResult> {
  const named = bundleRecords(context.paths).find(({ name, source }) => name === from && source);
  const bundle = await loadBundle(context, named?.source ?? from, options);
  if (named && bundle.manifest.name !== from) {
    throw new Refusal(
      "conflict",
      `${named.source} now holds ${bundle.manifest.name}. Give ${from}'s new source.`,
    );
  }

  const request: InstallRequest = { ...options, command: "upgrade" };
  return runOperation(() => planInstall(context, bundle, request), options.dryRun);
}

async function loadBundle(
  { dir, env }: BundleContext,
  source: string,
  { force = false }: InstallOptions,
): Promise<Bundle> {
  return checkBundle(await readSource(source, dir, env), force);
}

function planInstall(
  context: BundleContext,
  bundle: Bundle,
  request: InstallRequest,
): PlannedOperation<InstallResult> {
  const { name, version, needs } = bundle.manifest;
  const old = findReplacedRecord(context, bundle, request);
  const scope = old?.scope ?? request.scope ?? bundle.manifest.scope ?? "system";
  const folder = getMemoryFolder(context, { scope, project: old?.project });
  const operation = new BundleOperation(context.paths, name, folder);

  const { outcomes, files } = placeMemories(operation, bundle, old, request.force ?? false);
  placeAssets(operation, bundle, old);
  operation.saveIndex();

  // The gem may have kept a copy of the last manifest; without one it reads the record.
  const record = JSON.stringify(createRecord(folder, bundle, old, files), null, 2);
  operation.files.remove(operation.getOwnPath("manifest.yml"));
  operation.files.write(operation.getOwnPath("manifest.json"), `${record}\n`);

  const { trash } = operation;
  const warnings = [...bundle.warnings, ...findUnmetNeeds(needs, context.env)];
  const lines = [
    ...formatSummary(bundle, old, scope, request),
    ...Object.entries(outcomes).map(([file, outcome]) => `${file}: ${OUTCOME_LABELS[outcome]}`),
    ...operation.lines,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(trash ? [`Trash: ${trash}`] : []),
  ].map(toPrintable);
  const behind = Object.keys(outcomes).filter((file) => outcomes[file] === "behind");

  return { operation, result: { name, version, scope, memories: outcomes, behind, trash, lines } };
}

/** The installed bundle that this one replaces, if any. Refuses when it may not be replaced. */
function findReplacedRecord(
  context: BundleContext,
  bundle: Bundle,
  request: InstallRequest,
): BundleRecord | undefined {
  const { name } = bundle.manifest;
  const records = bundleRecords(context.paths);
  const old = records.find((record) => record.name.toLowerCase() === name.toLowerCase());
  if (!old && request.command === "upgrade") {
    throw new Refusal("not_found", `${name} is not installed. Use \`chi bundle install\`.`);
  }

  const conflict = old && findConflict(context, old, bundle, request);
  if (conflict) throw new Refusal("conflict", conflict);
  return old;
}

function findConflict(
  context: BundleContext,
  old: BundleRecord,
  { manifest: { name }, source }: Bundle,
  request: InstallRequest,
): string | undefined {
  const uninstall = `\`chi bundle uninstall ${old.name}${old.damage ? " --force" : ""}\``;

  if (old.name !== name) {
    return `${name} differs only in case from the installed ${old.name}. Run ${uninstall} first.`;
  }
  if (old.damage) return `${old.damage}. Run ${uninstall} first.`;
  if (old.raw.dev) {
    return `${name} is linked to its source by the gem's --dev. Run ${uninstall} first.`;
  }
  if (request.scope && request.scope !== old.scope) {
    return `${name} is installed in the ${old.scope} scope. Run ${uninstall} to move it.`;
  }

  // An upgrade may come from a new source, and may be run in any folder.
  if (request.command === "upgrade") return undefined;

  if (!isSameSource(old.source, source.origin)) {
    return (
      `${name} is installed from ${old.source}. ` +
      "`chi bundle upgrade` with the new source switches to it."
    );
  }

  const here = getMemoryFolder(context, { scope: old.scope, project: undefined });
  if (here.path !== getMemoryFolder(context, old).path) {
    return (
      `${name} is installed in the project ${old.project}. ` +
      `A bundle is in one project at a time: uninstall it to install it in ${context.dir}.`
    );
  }
  return undefined;
}

/** Replaces the rules, scripts and plugin. One that the user edited goes to the trash first. */
function placeAssets(
  operation: BundleOperation,
  bundle: Bundle,
  old: BundleRecord | undefined,
): void {
  // The gem runs a Ruby plugin that it installed, so that one is left to it.
  const { plugin } = bundle.manifest;
  const keepsRuby = plugin !== undefined && !isJavaScript(plugin.file);
  const recorded = listAssets(old).filter((path) => !(keepsRuby && isRubyPlugin(path)));
  const rules = namesIn(operation.getOwnPath("guardrails")).map((file) => `guardrails/${file}`);

  for (const path of new Set([...recorded, ...rules, ...bundle.assets.keys()])) {
    placeAsset(operation, path, bundle.assets.get(path), old?.assets.get(path));
  }
}

function placeAsset(
  operation: BundleOperation,
  path: string,
  incoming: Buffer | undefined,
  recordedChecksum: string | undefined,
): void {
  const target = operation.getOwnPath(path);
  const current = readBytes(target);
  const isUnchanged = current && incoming?.equals(current);

  if (current && !isUnchanged && !hasChecksum(current, recordedChecksum)) {
    operation.copyToTrash(path, current);
    operation.lines.push(`${path}: your edited copy is in the trash`);
  }

  if (!incoming) {
    if (current) operation.files.remove(target);
    return;
  }

  const change = current ? "updated" : "installed";
  operation.files.write(target, incoming, path.startsWith("scripts/") ? 0o700 : 0o600);
  operation.lines.push(`${path}: ${isUnchanged ? "unchanged" : change}`);

  // Without this, Node 20 reads a .js file as CommonJS.
  if (/^plugin\/.*\.js$/.test(path)) {
    operation.files.write(operation.getOwnPath("plugin/package.json"), '{"type":"module"}\n');
  }
}

function listAssets(record: BundleRecord | undefined): string[] {
  return record ? [...record.assets.keys()] : [];
}

/** The content of manifest.json. A key that is undefined is left out, even if the old one had it. */
function createRecord(
  folder: ScopeFolder,
  bundle: Bundle,
  old: BundleRecord | undefined,
  files: Json,
): Json {
  const { manifest, source } = bundle;
  const { settings, sessionSettings } = manifest;

  return {
    ...old?.raw,
    manifest_sha: undefined,
    name: manifest.name,
    version: manifest.version,
    description: manifest.description || undefined,
    scope: folder.scope,
    project: folder.scope === "project" ? basename(folder.path) : undefined,
    source: source.origin,
    source_commit: source.commit,
    installed_at: new Date().toISOString(),
    trust_level: manifest.trustLevel || undefined,
    requires_chi: manifest.requiresChi || undefined,
    files,
    guardrails: recordChecksums(bundle, "guardrails/"),
    scripts: recordChecksums(bundle, "scripts/"),
    ...recordPlugin(bundle, old),
    needs: manifest.needs,
    settings: settings && Object.keys(settings),
    setting_types: settings && recordSettingTypes(settings),
    session_settings: sessionSettings && Object.keys(sessionSettings),
    session_setting_types: sessionSettings && recordSettingTypes(sessionSettings),
  };
}

function recordChecksums({ assets }: Bundle, prefix: string): Json {
  const entries = [...assets]
    .filter(([path]) => path.startsWith(prefix))
    .map(([path, bytes]) => [basename(path), { sha256: formatChecksum(bytes) }]);
  return Object.fromEntries(entries);
}

function recordPlugin({ manifest: { plugin }, assets }: Bundle, old?: BundleRecord): Json {
  if (!plugin) return { plugin: undefined, skipped_plugin: undefined };

  const code = assets.get(`plugin/${plugin.file}`);
  if (code)
    return { plugin: { ...plugin, sha256: formatChecksum(code) }, skipped_plugin: undefined };

  const gemPlugin = listAssets(old).some(isRubyPlugin) ? old?.raw.plugin : undefined;
  return { plugin: gemPlugin, skipped_plugin: plugin.file };
}

function recordSettingTypes(settings: DeclaredSettings): Json {
  return Object.fromEntries(Object.entries(settings).filter(([, type]) => type !== "any"));
}

function formatSummary(
  { manifest: { name, version }, source }: Bundle,
  old: BundleRecord | undefined,
  scope: Scope,
  { dryRun }: InstallOptions,
): string[] {
  const action = getAction(old, version);
  const verb = dryRun ? `Would ${action}` : PAST_TENSE[action];
  const versions = old ? `from ${old.version} to ${version}` : version;

  const lines = [`${verb} ${name} ${versions} (${scope} scope).`];
  if (old && old.source !== source.origin) lines.push(`Its source was ${old.source}.`);
  return lines;
}

function getAction(old: BundleRecord | undefined, version: string): keyof typeof PAST_TENSE {
  if (!old) return "install";
  return satisfies(old.version, `> ${version}`) ? "downgrade" : "upgrade";
}
