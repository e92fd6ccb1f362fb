// The settings that a bundle declares for its plugin, and their types.
import { objectOf, textOf } from "../base/json.ts";

/** Setting names, each with the type that the manifest gave it, or "any". */
export type DeclaredSettings = Record<string, string>;

/** `takes` names the values in a message, and `accepts` tests one. */
export type SettingType = [takes: string, accepts: (value: unknown) => boolean];

export const BOOLEAN: SettingType = ["true or false", (value) => typeof value === "boolean"];

/** The types that a manifest can give a setting. One that is not here takes any value. */
export const SETTING_TYPES: ReadonlyMap<string, SettingType> = new Map([
  ["boolean", BOOLEAN],
  ["integer", ["a whole number", Number.isInteger]],
  ["number", ["a number", Number.isFinite]],
  ["float", ["a number", Number.isFinite]],
  ["string", ["text", (value) => typeof value !== "object"]],
]);

/** Joins a record's list of names with its object of types. Undefined when it has no such list. */
export function declaredSettings(names: unknown, types: unknown): DeclaredSettings | undefined {
  if (!Array.isArray(names)) return undefined;

  return Object.fromEntries(names.map((name) => [name, textOf(objectOf(types)[name]) || "any"]));
}
