import { basename } from "node:path";
import { Refusal } from "../contract/refusal.ts";
import { bytesOf, namesIn, type Scope } from "../memory/folders.ts";
import { type Bundle, checkBundle, hasChecksum, sha256 } from "./contents.ts";
import type { DeclaredSettings } from "./installed-plugins.ts";
import { unmetNeeds } from "./needs.ts";
import { type BundleContext, folderOf, Operation, perform, printable } from "./operation.ts";
import { OUTCOMES, type Outcome, placeMemories } from "./place-memories.ts";
import { type BundleRecord, bundleRecords, isJavaScript, type Mapping } from "./records.ts";
import { satisfies } from "./requirement.ts";
import { readSource, sourceIdentity } from "./source.ts";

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
  memories: Record<string, Outcome>;
  /** The memories whose edits could not be merged. */
  behind: string[];
  trash: string | undefined;
  /** To print, warnings included. */
  lines: string[];
}

/** Replaces the rules, scripts and plugin; one that the user edited goes to the trash first. */
function placeAssets(op: Operation, bundle: Bundle, old: BundleRecord | undefined): void {
  // The gem runs a Ruby plugin that it installed, so that one is left to it.
  const staysRuby = bundle.manifest.plugin && !isJavaScript(bundle.manifest.plugin.file);
  const recorded = [...(old?.assets.keys() ?? [])].filter(
    (path) => !(staysRuby && /^plugin\/.*\.rb$/.test(path)),
  );
  const rules = namesIn(op.own("guardrails")).map((file) => `guardrails/${file}`);
  for (const path of new Set([...recorded, ...rules, ...bundle.assets.keys()])) {
    const [current, incoming] = [bytesOf(op.own(path)), bundle.assets.get(path)];
    if (
      current &&
      !hasChecksum(current, old?.assets.get(path) ?? "") &&
      !incoming?.equals(current)
    ) {
      op.keepInTrash(path, current);
      op.lines.push(`${path}: your edited copy is in the trash`);
    }
    if (incoming) {
      op.files.write(op.own(path), incoming, path.startsWith("scripts/") ? 0o700 : 0o600);
      op.lines.push(
        `${path}: ${!current ? "installed" : incoming.equals(current) ? "unchanged" : "updated"}`,
      );
    } else if (current) op.files.remove(op.own(path));
    // Without this, Node 20 reads a .js file as CommonJS.
    if (incoming && /^plugin\/.*\.js$/.test(path))
      op.files.write(op.own("plugin/package.json"), '{"type":"module"}\n');
  }
}

function recordOf(
  op: Operation,
  bundle: Bundle,
  old: BundleRecord | undefined,
  files: Mapping,
): Mapping {
  const { manifest, source, assets } = bundle;
  const checksums = (kind: string): Mapping => {
    const inside = [...assets].filter(([path]) => path.startsWith(`${kind}/`));
    return Object.fromEntries(
      inside.map(([path, bytes]) => [basename(path), { sha256: `sha256:${sha256(bytes)}` }]),
    );
  };
  const names = (settings: DeclaredSettings | undefined): string[] | undefined =>
    settings && Object.keys(settings);
  const types = (settings: DeclaredSettings | undefined): Mapping | undefined =>
    settings && Object.fromEntries(Object.entries(settings).filter(([, type]) => type !== "any"));
  const code = manifest.plugin && assets.get(`plugin/${manifest.plugin.file}`);
  const gemPlugin =
    [...(old?.assets.keys() ?? [])].some((path) => /^plugin\/.*\.rb$/.test(path)) &&
    old?.raw.plugin;
  return {
    ...old?.raw,
    manifest_sha: undefined,
    name: manifest.name,
    version: manifest.version,
    description: manifest.description || undefined,
    scope: op.folder.scope,
    project: op.folder.scope === "project" ? basename(op.folder.path) : undefined,
    source: source.origin,
    source_commit: source.commit,
    installed_at: new Date().toISOString(),
    trust_level: manifest.trustLevel || undefined,
    requires_chi: manifest.requiresChi || undefined,
    files,
    guardrails: checksums("guardrails"),
    scripts: checksums("scripts"),
    plugin: code
      ? { ...manifest.plugin, sha256: `sha256:${sha256(code)}` }
      : (manifest.plugin && gemPlugin) || undefined,
    skipped_plugin: code ? undefined : manifest.plugin?.file,
    needs: manifest.needs,
    settings: names(manifest.settings),
    setting_types: types(manifest.settings),
    session_settings: names(manifest.sessionSettings),
    session_setting_types: types(manifest.sessionSettings),
  };
}

function checkOver(
  old: BundleRecord,
  bundle: Bundle,
  options: InstallOptions,
  upgrading: boolean,
): void {
  const { name } = bundle.manifest;
  const uninstall = `\`chi bundle uninstall ${old.name}${old.damage ? " --force" : ""}\``;
  const faults: [unknown, string][] = [
    [
      old.name !== name,
      `${name} differs only in case from the installed ${old.name}. Run ${uninstall} first.`,
    ],
    [old.damage, `${old.damage}. Run ${uninstall} first.`],
    [old.raw.dev, `${name} is linked to its source by the gem's --dev. Run ${uninstall} first.`],
    [
      options.scope && options.scope !== old.scope,
      `${name} is installed in the ${old.scope} scope. Run ${uninstall} to move it.`,
    ],
    [
      !upgrading && sourceIdentity(old.source) !== sourceIdentity(bundle.source.origin),
      `${name} is installed from ${old.source}. \`chi bundle upgrade\` with the new source switches to it.`,
    ],
  ];
  const fault = faults.find(([applies]) => applies)?.[1];
  if (fault) throw new Refusal("conflict", fault);
}

function plan(
  context: BundleContext,
  bundle: Bundle,
  options: InstallOptions,
  upgrading: boolean,
): [Operation, InstallResult] {
  const { paths, dir, env } = context;
  const { name, version } = bundle.manifest;
  const old = bundleRecords(paths).find(
    (record) => record.name.toLowerCase() === name.toLowerCase(),
  );
  if (old) checkOver(old, bundle, options, upgrading);
  else if (upgrading)
    throw new Refusal("not_found", `${name} is not installed. Use \`chi bundle install\`.`);
  const scope = old?.scope ?? options.scope ?? bundle.manifest.scope ?? "system";
  const op = new Operation(paths, name, folderOf(context, { scope, project: old?.project }));
  if (
    old?.project &&
    !upgrading &&
    op.folder.path !== folderOf(context, { scope, project: undefined }).path
  ) {
    const wayOut = `A bundle is in one project at a time: uninstall it to install it in ${dir}.`;
    throw new Refusal("conflict", `${name} is installed in the project ${old.project}. ${wayOut}`);
  }

  const { outcomes, files } = placeMemories(op, bundle, old, options.force ?? false);
  placeAssets(op, bundle, old);
  op.saveIndex();
  // The gem may have kept a copy of the last manifest; without one it reads the record.
  op.files.remove(op.own("manifest.yml"));
  op.files.write(
    op.own("manifest.json"),
    `${JSON.stringify(recordOf(op, bundle, old, files), null, 2)}\n`,
  );

  const back = old && satisfies(old.version, `> ${version}`);
  const [would, done] = !old
    ? ["install", "Installed"]
    : back
      ? ["downgrade", "Downgraded"]
      : ["upgrade", "Upgraded"];
  const verb = options.dryRun ? `Would ${would}` : done;
  const lines = [
    `${verb} ${name} ${old ? `from ${old.version} to ` : ""}${version} (${scope} scope).`,
    ...(old && old.source !== bundle.source.origin ? [`Its source was ${old.source}.`] : []),
    ...Object.entries(outcomes).map(([file, outcome]) => `${file}: ${OUTCOMES[outcome]}`),
    ...op.lines,
    ...[...bundle.warnings, ...unmetNeeds(bundle.manifest.needs, env)].map(
      (warning) => `Warning: ${warning}`,
    ),
    ...(op.trash ? [`Trash: ${op.trash}`] : []),
  ].map(printable);
  const behind = Object.keys(outcomes).filter((file) => outcomes[file] === "behind");
  return [op, { name, version, scope, memories: outcomes, behind, trash: op.trash, lines }];
}

/** Installing again from the same source is an upgrade. */
export async function install(
  context: BundleContext,
  source: string,
  options: InstallOptions = {},
): Promise<InstallResult> {
  const bundle = checkBundle(
    await readSource(source, context.dir, context.env),
    options.force ?? false,
  );
  return perform(() => plan(context, bundle, options, false), options.dryRun);
}

/** `from` is a source, or the name of an installed bundle, which is upgraded from the source that it came from. */
export async function upgrade(
  context: BundleContext,
  from: string,
  options: InstallOptions = {},
): Promise<InstallResult> {
  const { paths, dir, env } = context;
  const named = bundleRecords(paths).find(({ name, source }) => name === from && source);
  const bundle = checkBundle(
    await readSource(named ? named.source : from, dir, env),
    options.force ?? false,
  );
  if (named && bundle.manifest.name !== from) {
    throw new Refusal(
      "conflict",
      `${named.source} now holds ${bundle.manifest.name}. Give ${from}'s new source.`,
    );
  }
  return perform(() => plan(context, bundle, options, true), options.dryRun);
}
