import { closest, folded } from "../../base/suggest.ts";
import { isMapping, type Mapping, mappingOf } from "../../bundles/records.ts";
import type { ConfigSource } from "../../config/source.ts";
import { keyOf, numberOf, type Path } from "../../gem/config/tree.ts";
import { splitNames } from "../../guardrails/rules/tool-names.ts";

const LONGEST_SECONDS = 86_400;

export const isSeconds = (value: unknown): value is number =>
  typeof value === "number" && value > 0 && value <= LONGEST_SECONDS;
export const SECONDS = `a number of seconds, above 0 and at most ${LONGEST_SECONDS}`;

export function didYouMean(name: string, known: readonly string[]): string {
  const near = closest(name, known);
  if (near) return `Did you mean ${near}?`;
  return known.length > 0
    ? `The choices are: ${known.join(", ")}.`
    : "There are none to choose from.";
}

/** The one of `names` that `name` is. As elsewhere in the config, case and separators do not matter. */
export function spelledAs<Name extends string>(
  name: string,
  names: readonly Name[],
): Name | undefined {
  return names.find((each) => each === name) ?? names.find((each) => folded(each) === folded(name));
}

/** A value in config.yml that no schema has checked. Each reader throws an error with its file, line and key. */
export class ConfigEntry {
  constructor(
    private readonly source: ConfigSource,
    readonly path: Path,
    readonly value: unknown,
  ) {}

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Such as `/home/me/config.yml:12: hooks.before_turn[0]`. */
  get place(): string {
    let line: number | undefined;
    try {
      line = this.source.lineOf(this.path);
    } catch {
      // The file has been broken since this value was read, so its lines no longer apply.
    }
    return `${this.source.file}${line === undefined ? "" : `:${line}`}: ${keyOf(this.path)}`;
  }

  /** The value is left out of the message, as it may be a secret. */
  mistake(what: string): Error {
    return new Error(`${this.place} ${what}`);
  }

  at(key: string): ConfigEntry {
    const section = mappingOf(this.value);
    const written = spelledAs(key, Object.keys(section));
    return new ConfigEntry(
      this.source,
      [...this.path, written ?? key],
      written === undefined ? undefined : section[written],
    );
  }

  /** With `known`, its keys are spelled as there, and any other key is a mistake. */
  section(known?: readonly string[]): Mapping {
    if (!this.isSet) return {};
    if (!isMapping(this.value))
      throw this.mistake('must be a section of indented "key: value" lines.');
    if (!known) return this.value;
    const values = new Map<string, unknown>();
    for (const [written, value] of Object.entries(this.value)) {
      const key = spelledAs(written, known);
      if (key === undefined)
        throw this.at(written).mistake(`is not a known key. ${didYouMean(written, known)}`);
      if (values.has(key)) throw this.at(written).mistake("is given twice.");
      values.set(key, value);
    }
    return Object.fromEntries(values);
  }

  entries(): Array<[string, ConfigEntry]> {
    return Object.keys(this.section()).map((key) => [key, this.at(key)]);
  }

  /** A value that is not a list is a list of one. */
  items(): ConfigEntry[] {
    if (!Array.isArray(this.value)) return this.isSet ? [this] : [];
    return this.value.map(
      (item, index) => new ConfigEntry(this.source, [...this.path, index], item),
    );
  }

  /** A whole number is taken as its digits. `3.10` and `no` have lost their spelling by now, so they need quotes. */
  text(): string {
    if (Number.isInteger(this.value)) return String(this.value);
    if (typeof this.value === "string" && !this.value.includes("\0")) return this.value;
    throw this.mistake(this.isSet ? "must be text (put it in quotes)." : "is missing.");
  }

  optionalText(): string | undefined {
    return this.isSet ? this.text() : undefined;
  }

  texts(): string[] {
    return this.items().map((item) => item.text());
  }

  /** A list, which may be written as `a, b`. */
  names(): string[] | undefined {
    return this.isSet ? this.texts().flatMap(splitNames).filter(Boolean) : undefined;
  }

  flag(): boolean {
    if (this.isSet && typeof this.value !== "boolean") throw this.mistake("must be true or false.");
    return this.value === true;
  }

  seconds(): number | undefined {
    if (!this.isSet) return undefined;
    const seconds = typeof this.value === "string" ? numberOf(this.value.trim()) : this.value;
    if (!isSeconds(seconds)) throw this.mistake(`must be ${SECONDS}.`);
    return seconds;
  }

  choice<const Choice extends string>(choices: readonly Choice[]): Choice | undefined {
    const chosen = spelledAs(String(this.value), choices);
    if (this.isSet && !chosen) throw this.mistake(`must be one of ${choices.join(", ")}.`);
    return chosen;
  }
}
