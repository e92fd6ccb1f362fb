// A plugin is plain JavaScript, so what it hands over is checked before it reaches the log or the model.
import { isMapping, type Mapping } from "../../bundles/records.ts";
import { didYouMean, isSeconds, SECONDS } from "./config-entry.ts";

const TEXT_CHARACTERS = 100_000;

export function checkText(what: string, value: unknown, most = TEXT_CHARACTERS): string {
  if (typeof value !== "string" || !value.trim())
    throw new Error(`${what} must be a string that is not empty.`);
  if (value.length > most)
    throw new Error(`${what} has ${value.length} characters; the limit is ${most}.`);
  return value;
}

export function checkObject(what: string, value: unknown, known: readonly string[]): Mapping {
  if (!isMapping(value)) throw new Error(`${what} must be an object.`);
  const stray = Object.keys(value).find((key) => !known.includes(key));
  if (stray !== undefined)
    throw new Error(`${what} has an unknown key, ${stray}. ${didYouMean(stray, known)}`);
  return value;
}

export function checkList(what: string, value: unknown = []): unknown[] {
  if (!Array.isArray(value)) throw new Error(`${what} must be an array.`);
  return value;
}

export function checkFunction(what: string, value: unknown): void {
  if (typeof value !== "function") throw new Error(`${what} must be a function.`);
}

export function checkSeconds(what: string, value: unknown): number {
  if (!isSeconds(value)) throw new Error(`${what} must be ${SECONDS}.`);
  return value;
}

export function checkChoice<const Choice extends string>(
  what: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  const chosen = choices.find((choice) => choice === value);
  if (!chosen)
    throw new Error(`${what} cannot be ${String(value)}. ${didYouMean(String(value), choices)}`);
  return chosen;
}
