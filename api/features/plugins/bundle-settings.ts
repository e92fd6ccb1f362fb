import type { InstalledPlugin } from "../../bundles/installed-plugins.ts";
import type { Mapping } from "../../bundles/records.ts";
import { SETTING_TYPES } from "../../bundles/setting-types.ts";
import type { ConfigEntry } from "./config-entry.ts";

/** `bundles.NAME`, under the session's `NAME.KEY` settings, which were checked when the session was created. */
export function bundleSettings(
  plugin: InstalledPlugin,
  entry: ConfigEntry,
  ofSession: Mapping,
): Mapping {
  const declared = { ...plugin.settings, ...plugin.sessionSettings };
  const settings = { ...entry.section(plugin.settings && Object.keys(declared)) };
  for (const [key, value] of Object.entries(settings)) {
    const [, accepts] = SETTING_TYPES.get(declared[key] ?? "") ?? [];
    if (value === null) continue;
    if (accepts?.(value) === false)
      throw entry.at(key).mistake(`must be of the type ${declared[key]}.`);
    if (declared[key] === "string") settings[key] = String(value);
  }
  for (const [key, type] of Object.entries(plugin.sessionSettings)) {
    const value = ofSession[`${plugin.bundle}.${key}`];
    if (value !== undefined) settings[key] = type === "string" ? String(value) : value;
  }
  return settings;
}
