import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { type InstalledPlugin, installedPlugins } from "../../bundles/installed-plugins.ts";
import type { Paths } from "../../config/paths.ts";
import { isFile, namesIn } from "../../memory/folders.ts";

export interface PluginFile {
  name: string;
  file: string;
}

export interface FoundPlugins {
  files: PluginFile[];
  bundles: InstalledPlugin[];
  /** Why the list may lack a plugin. */
  damage?: string;
}

function pluginAt(folder: string, entry: string): PluginFile[] {
  if (entry.startsWith(".") || entry === "node_modules") return [];
  const name = /^(.+)\.m?js$/i.exec(entry)?.[1];
  if (name) return [{ name, file: join(folder, entry) }];
  const file = ["index.mjs", "index.js"].map((index) => join(folder, entry, index)).find(isFile);
  return file ? [{ name: entry, file }] : [];
}

/** The plugins in the user's config folder and in bundles. With neither, it costs two stats. */
export function findPlugins(paths: Paths): FoundPlugins {
  const found: FoundPlugins = { files: [], bundles: [] };
  const folder = join(paths.config, "plugins");
  try {
    found.files = namesIn(folder).flatMap((entry) => pluginAt(folder, entry));
    found.bundles = installedPlugins(paths);
  } catch (error) {
    found.damage = messageOf(error);
  }
  return found;
}
