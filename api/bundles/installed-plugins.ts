import { join } from "node:path";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import { namesIn } from "../memory/folders.ts";
import { bundleRecords, isJavaScript, mappingOf, stringOf } from "./records.ts";

/** Setting names, each with the type that the manifest gave it, or "any". */
export type DeclaredSettings = Record<string, string>;

export interface InstalledPlugin {
  bundle: string;
  /** An absolute path to an ES module. */
  file: string;
  /** In hex, as installed. The loader must compare it with the file. */
  sha256: string;
  required: boolean;
  /** What `bundles.NAME` in config.yml may hold; undefined when the manifest does not say. */
  settings: DeclaredSettings | undefined;
  /** What a session may set. */
  sessionSettings: DeclaredSettings;
}

export function declaredSettings(names: unknown, types: unknown): DeclaredSettings | undefined {
  if (!Array.isArray(names)) return undefined;
  return Object.fromEntries(names.map((name) => [name, stringOf(mappingOf(types)[name]) || "any"]));
}

/** The JavaScript plugins of the installed bundles, by bundle name. */
export function installedPlugins(paths: Paths): InstalledPlugin[] {
  return bundleRecords(paths).flatMap(({ name, folder, assets, raw, damage }) => {
    // The plugin may be a required one, so a session must not quietly start without it.
    if (damage && namesIn(join(folder, "plugin")).some(isJavaScript)) {
      throw new Refusal(
        "bad_config",
        `${damage}. Run \`chi bundle uninstall ${name} --force\` and install it again.`,
      );
    }
    return [...assets]
      .filter(([path]) => path.startsWith("plugin/") && isJavaScript(path))
      .map(([path, sha256]) => ({
        bundle: name,
        file: join(folder, path),
        sha256,
        required: mappingOf(raw.plugin).required === true,
        settings: declaredSettings(raw.settings, raw.setting_types),
        sessionSettings: declaredSettings(raw.session_settings, raw.session_setting_types) ?? {},
      }));
  });
}
