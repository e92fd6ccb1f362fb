// Which plugins a session loads, and with what settings.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { importModule } from "../../../runtime/launcher.ts";
import { messageOf } from "../../base/errors.ts";
import type { InstalledPlugin } from "../../bundles/installed-plugins.ts";
import { type Mapping, mappingOf } from "../../bundles/records.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { bundleSettings } from "./bundle-settings.ts";
import { ConfigEntry, didYouMean, spelledAs } from "./config-entry.ts";
import type { FoundPlugins } from "./find-plugins.ts";
import type { Plugin } from "./plugin.ts";
import btw from "./shipped/btw.ts";
import checkIn from "./shipped/check-in.ts";
import costCap from "./shipped/cost-cap.ts";
import { withFileAndLine } from "./syntax-error.ts";

const SHIPPED: ReadonlyMap<string, Plugin> = new Map([
  ["btw", btw],
  ["check-in", checkIn],
  ["cost-cap", costCap],
]);

/** A mistake in the set-up. One in something required denies every tool call until it is mended. */
export interface Problem {
  text: string;
  required: boolean;
}

export interface PluginSource {
  name: string;
  /** Where the user should look when it fails. */
  place: string;
  required: boolean;
  /** Both throw what is wrong. */
  settings(): Mapping;
  load(): Promise<Plugin>;
}

async function importPlugin(file: string, installedHash?: string): Promise<Plugin> {
  const hash = createHash("sha256").update(readFileSync(file)).digest("hex");
  if (installedHash !== undefined && hash !== installedHash) {
    throw new Error(
      "The file is not the one that was installed. Install the bundle again, with --force.",
    );
  }
  // The hash keeps Node from reusing an earlier version that this process has loaded.
  const url = `${pathToFileURL(file)}?${hash}`;
  const exported = await importModule(url).catch(async (error) => {
    throw error instanceof SyntaxError ? await withFileAndLine(error, url) : error;
  });
  const { default: plugin } = mappingOf(exported);
  if (typeof plugin !== "function")
    throw new Error("Its default export must be a function that takes `chi`.");
  return (chi) => plugin(chi);
}

function configured(
  name: string,
  entry: ConfigEntry,
  place: string,
  load: PluginSource["load"],
): PluginSource {
  return {
    name,
    place,
    load,
    required: Boolean(entry.at("required").value),
    settings() {
      if (entry.value === true) return {};
      entry.at("required").flag();
      return Object.fromEntries(
        Object.entries(entry.section()).filter(([key]) => !spelledAs(key, ["required"])),
      );
    },
  };
}

function bundled(session: LiveSession, plugin: InstalledPlugin, entry: ConfigEntry): PluginSource {
  return {
    name: plugin.bundle,
    place: plugin.file,
    required: plugin.required,
    settings: () => bundleSettings(plugin, entry, session.state.setup.settings ?? {}),
    load: () => importPlugin(plugin.file, plugin.sha256),
  };
}

/** In the order that their hooks run: chi's own, bundles, then the user's files. */
export function pluginSources(
  session: LiveSession,
  found: FoundPlugins,
  report: (problem: Problem) => void,
): PluginSource[] {
  const config = session.config.latest();
  const plugins = new ConfigEntry(session.config, ["plugins"], config.plugins);
  const bundles = new ConfigEntry(session.config, ["bundles"], config.bundles);
  const own = [
    ...found.bundles.map(({ bundle }) => bundle),
    ...found.files.map(({ name }) => name),
  ];
  const sources: PluginSource[] = [];
  if (found.damage)
    report({ text: `The plugins cannot be listed: ${found.damage}`, required: true });

  for (const [written, entry] of plugins.entries()) {
    const name = spelledAs(written, [...own, ...SHIPPED.keys()]) ?? written;
    const shipped = SHIPPED.get(name);
    if (entry.value === false || found.files.some((file) => file.name === name)) continue;
    if (own.includes(name)) {
      const text = `${entry.place} is a bundle's plugin, so it can only be false. Its settings go under bundles.${name}.`;
      report({ text, required: Boolean(entry.at("required").value) });
    } else if (shipped) sources.push(configured(name, entry, entry.place, async () => shipped));
    else {
      const folder = join(session.config.paths.config, "plugins");
      const error = entry.mistake(
        `names no plugin in ${folder}. ${didYouMean(name, [...SHIPPED.keys(), ...own])}`,
      );
      report({ text: messageOf(error), required: Boolean(entry.at("required").value) });
    }
  }
  for (const [name, entry] of bundles.entries()) {
    if (name === "mcp" || found.bundles.some(({ bundle }) => spelledAs(name, [bundle]))) continue;
    const instead = SHIPPED.has(name) ? ` chi's own is switched on by plugins.${name}.` : "";
    report({
      text: `${entry.place} is not used: no such bundle has a JavaScript plugin.${instead}`,
      required: false,
    });
  }
  return [
    ...sources,
    ...found.bundles.map((plugin) => bundled(session, plugin, bundles.at(plugin.bundle))),
    ...found.files.map(({ name, file }) =>
      configured(name, plugins.at(name), file, () => importPlugin(file)),
    ),
  ].filter(({ name }) => plugins.at(name).value !== false);
}
