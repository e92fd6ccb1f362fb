import { findClosest } from "../base/suggest.ts";
import {
  BOOLEAN,
  declaredSettings,
  SETTING_TYPES,
  type SettingType,
} from "../bundles/setting-types.ts";
import type { Paths } from "../config/paths.ts";
import { Refusal } from "../contract/refusal.ts";
import { bundleRecords } from "../memory/bundle-records.ts";

/** How much of a caller's key or value a refusal repeats. */
const QUOTED_CHARACTERS = 80;

const SENTENCE_COUNT: SettingType = [
  "a number or a range, such as 3 or 2-4",
  (value) => typeof value !== "object" && /^[1-9]\d?(-[1-9]\d?)?$/.test(String(value)),
];

/** Refuses a session setting that nothing would read, and a value of the wrong type. */
export function checkSettings(paths: Paths, settings: Record<string, unknown>): void {
  const known = getKnownSettings(paths);

  for (const [key, value] of Object.entries(settings)) {
    if (!known.has(key)) throw createUnknownKeyError(key, [...known.keys()].sort());

    const type = known.get(key);
    if (type) checkValue(key, value, type);
  }
}

/** Returns each setting's type by its key. A bundle may declare a setting without a type. */
function getKnownSettings(paths: Paths): Map<string, SettingType | undefined> {
  const known = new Map<string, SettingType | undefined>();

  for (const { name, raw } of bundleRecords(paths)) {
    const declared = declaredSettings(raw.session_settings, raw.session_setting_types) ?? {};
    for (const [key, typeName] of Object.entries(declared)) {
      known.set(`${name}.${key}`, SETTING_TYPES.get(typeName));
    }
  }

  known.set("recap.enabled", BOOLEAN);
  known.set("recap.sentences", SENTENCE_COUNT);
  return known;
}

function checkValue(key: string, value: unknown, [description, accepts]: SettingType): void {
  if (accepts(value)) return;

  const quoted = JSON.stringify(value).slice(0, QUOTED_CHARACTERS);
  throw new Refusal("invalid_request", `${key} takes ${description}; not ${quoted}.`);
}

function createUnknownKeyError(key: string, knownKeys: string[]): Refusal {
  const meant = findClosest(key, knownKeys);
  const hint = meant ? `Did you mean ${meant}?` : `The settings are: ${knownKeys.join(", ")}.`;
  const quoted = JSON.stringify(key.slice(0, QUOTED_CHARACTERS));
  return new Refusal("invalid_request", `There is no session setting ${quoted}. ${hint}`);
}
