// A plugin is plain JavaScript, so what it hands over is checked before it reaches the log or the
// model. Each check returns the value, or throws an error whose subject is `what`.
import { isObject, type Json } from "../../base/json.ts";
import { isTimeout, suggestName, TIMEOUT_RULE } from "../extensions/config-entry.ts";

const MAX_TEXT_CHARS = 100_000;

/** Accepts a string that is not blank. */
export function checkText(what: string, value: unknown, maxLength = MAX_TEXT_CHARS): string {
  if (typeof value !== "string" || !value.trim()) {
    throw new Error(`${what} must be a string that is not empty.`);
  }
  if (value.length > maxLength) {
    throw new Error(`${what} has ${value.length} characters; the limit is ${maxLength}.`);
  }
  return value;
}

/** Accepts an object with no keys but the known ones. */
export function checkObject(what: string, value: unknown, known: readonly string[]): Json {
  if (!isObject(value)) throw new Error(`${what} must be an object.`);

  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new Error(`${what} has an unknown key, ${unknown}. ${suggestName(unknown, known)}`);
  }
  return value;
}

/** Accepts an array, and takes undefined for an empty one. */
export function checkList(what: string, value: unknown = []): unknown[] {
  if (!Array.isArray(value)) throw new Error(`${what} must be an array.`);
  return value;
}

export function checkFunction(what: string, value: unknown): void {
  if (typeof value !== "function") throw new Error(`${what} must be a function.`);
}

export function checkTimeout(what: string, value: unknown): number {
  if (!isTimeout(value)) throw new Error(`${what} must be ${TIMEOUT_RULE}.`);
  return value;
}

export function checkChoice<const Choice extends string>(
  what: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  const chosen = choices.find((choice) => choice === value);
  if (chosen) return chosen;

  const given = String(value);
  throw new Error(`${what} cannot be ${given}. ${suggestName(given, choices)}`);
}
