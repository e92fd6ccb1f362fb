import type { InstalledPlugin } from "../memory/bundles/installed-plugins.ts";
import type { Mapping } from "../memory/bundles/records.ts";
import type { ConfigEntry } from "./config-entry.ts";

/** The types that a manifest can give a setting. One that is not here takes any value. */
const TYPES: ReadonlyMap<string, (value: unknown) => boolean> = new Map([
  ["string", (value: unknown): boolean => typeof value === "string"],
  ["boolean", (value: unknown): boolean => typeof value === "boolean"],
  ["number", Number.isFinite],
  ["float", Number.isFinite],
  ["integer", Number.isInteger],
]);

/** `bundles.NAME`, under the session's `NAME.KEY` settings, which were checked when the session was created. */
export function bundleSettings(plugin: InstalledPlugin, entry: ConfigEntry, ofSession: Mapping): Mapping {
  const declared = { ...plugin.settings, ...plugin.sessionSettings };
  const settings = { ...entry.section(plugin.settings && Object.keys(declared)) };
  for (const [key, value] of Object.entries(settings)) {
    const fits = value === null || (TYPES.get(declared[key] ?? "")?.(value) ?? true);
    if (!fits) throw entry.at(key).mistake(`must be of the type ${declared[key]}.`);
  }
  for (const [key, type] of Object.entries(plugin.sessionSettings)) {
    const value = ofSession[`${plugin.bundle}.${key}`];
    if (value !== undefined) settings[key] = type === "string" ? String(value) : value;
  }
  return settings;
}
