import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { type InstalledPlugin, installedPlugins } from "../../bundles/installed-plugins.ts";
import type { Paths } from "../../config/paths.ts";
import { isFile, namesIn } from "../../memory/files.ts";

/** A plugin in the user's config folder. */
interface PluginFile {
  name: string;
  file: string;
}

export interface FoundPlugins {
  files: PluginFile[];
  bundles: InstalledPlugin[];
  /** Why the lists may lack a plugin. */
  error?: string;
}

/** Finds the plugins in the config folder and in bundles. With neither, it costs two stats. */
export function findPlugins(paths: Paths): FoundPlugins {
  const found: FoundPlugins = { files: [], bundles: [] };
  const folder = join(paths.config, "plugins");

  try {
    found.files = namesIn(folder).flatMap((entry) => findPluginFile(folder, entry) ?? []);
    found.bundles = installedPlugins(paths);
  } catch (error) {
    found.error = messageOf(error);
  }
  return found;
}

/** Lists the names of the plugins that were found, the bundles' first. */
export function listPluginNames({ bundles, files }: FoundPlugins): string[] {
  return [...bundles.map(({ bundle }) => bundle), ...files.map(({ name }) => name)];
}

/** A folder's entry is a plugin if it is a JavaScript file, or a folder with an index file. */
function findPluginFile(folder: string, entry: string): PluginFile | undefined {
  if (entry.startsWith(".") || entry === "node_modules") return undefined;

  const name = /^(.+)\.m?js$/i.exec(entry)?.[1];
  if (name) return { name, file: join(folder, entry) };

  const file = ["index.mjs", "index.js"].map((index) => join(folder, entry, index)).find(isFile);
  return file ? { name: entry, file } : undefined;
}
