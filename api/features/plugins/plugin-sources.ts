// Decides which plugins a session loads, and with what settings.
import { join } from "node:path";
import type { Json } from "../../base/json.ts";
import type { InstalledPlugin } from "../../bundles/installed-plugins.ts";
import { SETTING_TYPES } from "../../bundles/setting-types.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { ConfigEntry, findName, suggestName } from "../extensions/config-entry.ts";
import { type FoundPlugins, listPluginNames } from "./find-plugins.ts";
import type { ReportProblem } from "./hooks.ts";
import { importPlugin } from "./import-plugin.ts";
import type { Plugin } from "./plugin.ts";
import btw from "./shipped/btw.ts";
import checkIn from "./shipped/check-in.ts";
import costCap from "./shipped/cost-cap.ts";

const SHIPPED: ReadonlyMap<string, Plugin> = new Map([
  ["btw", btw],
  ["check-in", checkIn],
  ["cost-cap", costCap],
]);

/** A plugin that is yet to be loaded. */
export interface PluginSource {
  name: string;
  /** Where the user should look when it fails. */
  location: string;
  required: boolean;
  /** Throws if the settings have a mistake. */
  readSettings(): Json;
  load(): Promise<Plugin>;
}

/**
 * Lists a session's plugins in the order that their hooks run: chi's own, the bundles', and then
 * the user's files. Reports each entry in the config that has no effect.
 */
export function listPluginSources(
  session: LiveSession,
  found: FoundPlugins,
  report: ReportProblem,
): PluginSource[] {
  const config = session.config.latest();
  const plugins = new ConfigEntry(session.config, ["plugins"], config.plugins);
  const bundles = new ConfigEntry(session.config, ["bundles"], config.bundles);
  if (found.error) report({ text: `The plugins cannot be listed: ${found.error}`, required: true });

  const shipped = listShippedSources(session, plugins, found, report);
  reportUnusedBundleSettings(bundles, found, report);

  const ofBundles = found.bundles.map((plugin) => ({
    name: plugin.bundle,
    location: plugin.file,
    required: plugin.required,
    readSettings: () => readBundleSettings(session, plugin, bundles.at(plugin.bundle)),
    load: () => importPlugin(plugin.file, plugin.sha256),
  }));
  const ofFiles = found.files.map(({ name, file }) => ({
    name,
    location: file,
    required: isRequired(plugins.at(name)),
    readSettings: () => readPluginSettings(plugins.at(name)),
    load: () => importPlugin(file),
  }));

  const sources = [...shipped, ...ofBundles, ...ofFiles];
  return sources.filter(({ name }) => plugins.at(name).value !== false);
}

/** Returns those of chi's own plugins that `plugins` names, and reports its wrong entries. */
function listShippedSources(
  session: LiveSession,
  plugins: ConfigEntry,
  found: FoundPlugins,
  report: ReportProblem,
): PluginSource[] {
  const installed = listPluginNames(found);
  const sources: PluginSource[] = [];

  for (const [written, entry] of plugins.asEntries()) {
    const name = findName(written, [...installed, ...SHIPPED.keys()]) ?? written;
    if (entry.value === false || found.files.some((file) => file.name === name)) continue;

    const { location } = entry;
    const required = isRequired(entry);
    const plugin = SHIPPED.get(name);
    if (installed.includes(name)) {
      const text =
        `${location} is a bundle's plugin, so it can only be false. ` +
        `Its settings go under bundles.${name}.`;
      report({ text, required });
    } else if (plugin) {
      const readSettings = (): Json => readPluginSettings(entry);
      sources.push({ name, location, required, readSettings, load: async () => plugin });
    } else {
      const folder = join(session.config.paths.config, "plugins");
      const hint = suggestName(name, [...SHIPPED.keys(), ...installed]);
      report({ text: `${location} names no plugin in ${folder}. ${hint}`, required });
    }
  }
  return sources;
}

function reportUnusedBundleSettings(
  bundles: ConfigEntry,
  found: FoundPlugins,
  report: ReportProblem,
): void {
  const installed = found.bundles.map(({ bundle }) => bundle);

  for (const [name, entry] of bundles.asEntries()) {
    if (name === "mcp" || findName(name, installed)) continue;

    const hint = SHIPPED.has(name) ? ` chi's own is switched on by plugins.${name}.` : "";
    const text = `${entry.location} is not used: no such bundle has a JavaScript plugin.${hint}`;
    report({ text, required: false });
  }
}

/** Any true-looking value counts, so that a mistake in `required` errs on the safe side. */
function isRequired(entry: ConfigEntry): boolean {
  return Boolean(entry.at("required").value);
}

/** Reads `plugins.NAME`, less `required`, which is meant for chi. */
function readPluginSettings(entry: ConfigEntry): Json {
  if (entry.value === true) return {};
  entry.at("required").asBoolean();

  const settings = Object.entries(entry.asSection());
  return Object.fromEntries(settings.filter(([key]) => !findName(key, ["required"])));
}

/** Reads `bundles.NAME`, overridden by the session's own `NAME.KEY` settings. */
function readBundleSettings(
  session: LiveSession,
  plugin: InstalledPlugin,
  entry: ConfigEntry,
): Json {
  const types = { ...plugin.settings, ...plugin.sessionSettings };
  const knownKeys = plugin.settings ? Object.keys(types) : undefined;
  const settings = { ...entry.asSection(knownKeys) };

  for (const [key, value] of Object.entries(settings)) {
    if (value === null) continue;

    const type = types[key];
    const [, accepts] = SETTING_TYPES.get(type ?? "") ?? [];
    if (accepts && !accepts(value)) throw entry.at(key).createError(`must be of the type ${type}.`);
    if (type === "string") settings[key] = String(value);
  }

  // These were checked when the session was created.
  for (const [key, type] of Object.entries(plugin.sessionSettings)) {
    const value = session.state.setup.settings?.[`${plugin.bundle}.${key}`];
    if (value !== undefined) settings[key] = type === "string" ? String(value) : value;
  }
  return settings;
}
