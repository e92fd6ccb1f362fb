import { closest } from "../base/suggest.ts";
import {
  BOOLEAN,
  declaredSettings,
  SETTING_TYPES,
  type SettingType,
} from "../bundles/setting-types.ts";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import { bundleRecords } from "../memory/bundle-records.ts";

const OWN: ReadonlyArray<[string, SettingType]> = [
  ["recap.enabled", BOOLEAN],
  [
    "recap.sentences",
    [
      "a number or a range, such as 3 or 2-4",
      (value) => typeof value !== "object" && /^[1-9]\d?(-[1-9]\d?)?$/.test(String(value)),
    ],
  ],
];

function bundleSettings(paths: Paths): Array<[string, SettingType | undefined]> {
  return bundleRecords(paths).flatMap(({ name, raw }) =>
    Object.entries(declaredSettings(raw.session_settings, raw.session_setting_types) ?? {}).map(
      ([key, type]): [string, SettingType | undefined] => [
        `${name}.${key}`,
        SETTING_TYPES.get(type),
      ],
    ),
  );
}

/** Refuses a session setting that nothing would read, and a value of the wrong kind. */
export function checkSettings(paths: Paths, settings: Record<string, unknown>): void {
  const known = new Map([...bundleSettings(paths), ...OWN]);
  for (const [key, value] of Object.entries(settings)) {
    if (!known.has(key)) {
      const keys = [...known.keys()].sort();
      const meant = closest(key, keys);
      const hint = meant ? `Did you mean ${meant}?` : `The settings are: ${keys.join(", ")}.`;
      throw new Refusal(
        "invalid_request",
        `There is no session setting ${JSON.stringify(key.slice(0, 80))}. ${hint}`,
      );
    }
    const [takes, accepts] = known.get(key) ?? [];
    if (accepts?.(value) === false) {
      throw new Refusal(
        "invalid_request",
        `${key} takes ${takes}; not ${JSON.stringify(value).slice(0, 80)}.`,
      );
    }
  }
}
