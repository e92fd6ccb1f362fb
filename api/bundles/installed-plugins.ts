import { join } from "node:path";
import { objectOf } from "../base/json.ts";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import { type BundleRecord, bundleRecords } from "../memory/bundle-records.ts";
import { namesIn } from "../memory/files.ts";
import { type DeclaredSettings, declaredSettings } from "./setting-types.ts";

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

/** The JavaScript plugins of the installed bundles, sorted by bundle name. */
export function installedPlugins(paths: Paths): InstalledPlugin[] {
  return bundleRecords(paths).flatMap(listPlugins);
}

export function isJavaScript(file: string): boolean {
  return /\.m?js$/.test(file);
}

/** Whether an asset is a plugin that only the gem can run. */
export function isRubyPlugin(path: string): boolean {
  return /^plugin\/.*\.rb$/.test(path);
}

function listPlugins({ name, folder, assets, raw, damage }: BundleRecord): InstalledPlugin[] {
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
      required: objectOf(raw.plugin).required === true,
      settings: declaredSettings(raw.settings, raw.setting_types),
      sessionSettings: declaredSettings(raw.session_settings, raw.session_setting_types) ?? {},
    }));
}
