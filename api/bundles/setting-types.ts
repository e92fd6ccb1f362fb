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
