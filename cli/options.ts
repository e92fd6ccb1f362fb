// The pieces from which commands are declared. Shell completion offers values by a placeholder's
// name, so use <id> for a session, <file>, <dir> and <remote>.
import { Command, InvalidArgumentError, Option } from "commander";

/**
 * A command that acts on this machine only, as do its subcommands. It refuses `--remote` and
 * ignores CHI_REMOTE.
 */
export class LocalCommand extends Command {}

/** Returns the commands from the root down to this one. */
export function getCommandPath(command: Command): Command[] {
  if (!command.parent) return [command];
  return [...getCommandPath(command.parent), command];
}

/** Returns the value of `--remote`. Where several levels have one, the last wins. */
export function getRemoteFlag(command: Command): string | undefined {
  return getCommandPath(command)
    .map((step) => step.opts<{ remote?: string }>().remote)
    .findLast((name) => name !== undefined);
}

/** Returns the first of `options` that the user gave. */
export function findGivenOption(options: readonly Option[], flags: object): Option | undefined {
  return options.find((option) => option.attributeName() in flags);
}

/** Returns the "Examples" section of a command's help. */
export function examples(...lines: string[]): string {
  const indented = lines.map((line) => `  ${line}`);
  return `\nExamples:\n${indented.join("\n")}`;
}

/** Returns an option that takes one of a few words. */
export function choiceOption(
  flags: string,
  description: string,
  choices: readonly string[],
): Option {
  return new Option(flags, description).choices(choices);
}

export interface FormatFlags {
  format?: "text" | "json" | "tsv";
}

/** Returns `--format`, with `text`, `json` and any more formats that the command prints. */
export function formatOption(...more: Array<"tsv" | "stream-json">): Option {
  return choiceOption("--format <format>", "how to print", ["text", "json", ...more]);
}

/** Collects the values of a repeated option. */
export function collectValues(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Collects names from a repeated option, each of whose values may be a list with commas. */
export function collectNames(value: string, earlier: string[] = []): string[] {
  const names = value.split(",").map((name) => name.trim());
  return [...earlier, ...names.filter((name) => name !== "")];
}

/** Joins the values of a repeated option as paragraphs, as `git commit -m` does. */
export function collectParagraphs(value: string, earlier: string | undefined): string {
  return earlier === undefined ? value : `${earlier}\n\n${value}`;
}

/** Parses a number that is 0 or more, and may have a fraction. */
export function parseAmount(value: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It takes a number, 0 or more.");
}

/** Returns a parser of whole numbers from `min` to `max`. */
export function integerParser(min: number, max?: number): (value: string) => number {
  return (value) => {
    const number = Number(value);
    const isInRange = number >= min && number <= (max ?? Number.MAX_SAFE_INTEGER);
    if (/^\d+$/.test(value) && isInRange) return number;

    const range = max === undefined ? `${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`It takes a whole number, ${range}.`);
  };
}
