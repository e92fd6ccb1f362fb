// The config's sections for plugins, hooks and MCP servers are checked an entry at a time, outside
// its schema, so that a mistake in one entry costs only that entry.

import { isObject, type Json, objectOf } from "../../base/json.ts";
import { findClosest, foldName } from "../../base/suggest.ts";
import type { ConfigSource } from "../../config/source.ts";
import { keyOf, numberOf, type Path } from "../../gem/config/tree.ts";
import { splitNames } from "../../guardrails/rules/tool-names.ts";

const MAX_TIMEOUT_SECONDS = 86_400;

/** What `isTimeout` accepts, for messages. */
export const TIMEOUT_RULE = `a number of seconds, above 0 and at most ${MAX_TIMEOUT_SECONDS}`;

export function isTimeout(value: unknown): value is number {
  return typeof value === "number" && value > 0 && value <= MAX_TIMEOUT_SECONDS;
}

/** Returns a sentence that suggests the closest known name, or else lists them all. */
export function suggestName(name: string, known: readonly string[]): string {
  const similar = findClosest(name, known);
  if (similar) return `Did you mean ${similar}?`;
  if (known.length === 0) return "There are none to choose from.";
  return `The choices are: ${known.join(", ")}.`;
}

/** Finds `name` among `names`. As elsewhere in the config, case and separators do not matter. */
export function findName<Name extends string>(
  name: string,
  names: readonly Name[],
): Name | undefined {
  return (
    names.find((each) => each === name) ?? names.find((each) => foldName(each) === foldName(name))
  );
}

/**
 * A value in config.yml that no schema has checked. Each `as…` method returns it as one type, or
 * throws an error with its file, line and key.
 */
export class ConfigEntry {
  /** @param source Undefined for a value from a request, which is in no file. */
  constructor(
    private readonly source: Pick<ConfigSource, "file" | "lineOf"> | undefined,
    readonly path: Path,
    readonly value: unknown,
  ) {}

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Where it is written, such as `/home/me/config.yml:12: hooks.before_turn[0]`. */
  get location(): string {
    if (!this.source) return keyOf(this.path);

    let line: number | undefined;
    try {
      line = this.source.lineOf(this.path);
    } catch {
      // The file has been broken since this value was read, so its lines do not apply.
    }

    const file = line === undefined ? this.source.file : `${this.source.file}:${line}`;
    return `${file}: ${keyOf(this.path)}`;
  }

  /** Creates an error about this entry. Its value is left out, as that may be a secret. */
  createError(complaint: string): Error {
    return new Error(`${this.location} ${complaint}`);
  }

  /** Returns the entry under a key, which need not be set. Never throws. */
  at(key: string): ConfigEntry {
    const section = objectOf(this.value);
    const written = findName(key, Object.keys(section));
    const value = written === undefined ? undefined : section[written];
    return new ConfigEntry(this.source, [...this.path, written ?? key], value);
  }

  /** With `known`, the result's keys are spelled as there, and any other key is a mistake. */
  asSection(known?: readonly string[]): Json {
    if (!this.isSet) return {};
    if (!isObject(this.value)) {
      throw this.createError('must be a section of indented "key: value" lines.');
    }
    if (!known) return this.value;

    const values = new Map<string, unknown>();
    for (const [written, value] of Object.entries(this.value)) {
      const key = findName(written, known);
      if (key === undefined) {
        throw this.at(written).createError(`is not a known key. ${suggestName(written, known)}`);
      }
      if (values.has(key)) throw this.at(written).createError("is given twice.");
      values.set(key, value);
    }
    return Object.fromEntries(values);
  }

  /** Returns a section's keys, each with its entry. */
  asEntries(): Array<[string, ConfigEntry]> {
    return Object.keys(this.asSection()).map((key) => [key, this.at(key)]);
  }

  /** A value that is not a list counts as a list of one. */
  asList(): ConfigEntry[] {
    if (!this.isSet) return [];
    if (!Array.isArray(this.value)) return [this];
    return this.value.map(
      (item, index) => new ConfigEntry(this.source, [...this.path, index], item),
    );
  }

  /** A whole number gives its digits. `3.10` and `no` have lost their spelling, and need quotes. */
  asText(): string {
    if (!this.isSet) throw this.createError("is missing.");
    if (Number.isInteger(this.value)) return String(this.value);
    if (typeof this.value === "string" && !this.value.includes("\0")) return this.value;
    throw this.createError("must be text (put it in quotes).");
  }

  asOptionalText(): string | undefined {
    return this.isSet ? this.asText() : undefined;
  }

  asTexts(): string[] {
    return this.asList().map((item) => item.asText());
  }

  /** A list of names, which may also be written as `a, b`. Undefined if it is not set. */
  asNames(): string[] | undefined {
    return this.isSet ? this.asTexts().flatMap(splitNames).filter(Boolean) : undefined;
  }

  /** False if it is not set. */
  asBoolean(): boolean {
    if (!this.isSet) return false;
    if (typeof this.value !== "boolean") throw this.createError("must be true or false.");
    return this.value;
  }

  /** A time limit in seconds. Undefined if it is not set. */
  asTimeout(): number | undefined {
    if (!this.isSet) return undefined;

    const seconds = typeof this.value === "string" ? numberOf(this.value.trim()) : this.value;
    if (!isTimeout(seconds)) throw this.createError(`must be ${TIMEOUT_RULE}.`);
    return seconds;
  }

  /** Undefined if it is not set. */
  asChoice<const Choice extends string>(choices: readonly Choice[]): Choice | undefined {
    if (!this.isSet) return undefined;

    const chosen = findName(String(this.value), choices);
    if (!chosen) throw this.createError(`must be one of ${choices.join(", ")}.`);
    return chosen;
  }
}
