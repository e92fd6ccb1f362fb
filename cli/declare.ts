// The pieces from which commands are declared. Completion reads the placeholders: <id>, <file>, <dir> and <remote>.
import { Command, InvalidArgumentError, Option } from "commander";

/** A command that acts on this machine only, as do those under it: `--remote` is refused and CHI_REMOTE ignored. */
export class LocalCommand extends Command {}

/** From the root down to this command. */
export function lineageOf(command: Command): Command[] {
  return command.parent ? [...lineageOf(command.parent), command] : [command];
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

export interface Formatted {
  format?: "text" | "json" | "tsv";
}

export function formatOption(...more: Array<"tsv">): Option {
  return new Option("--format <format>", "how to print").choices(["text", "json", ...more]);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").flatMap((name) => name.trim() || [])];
}

export function amount(value: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It takes a number, 0 or more.");
}

export function wholeNumber(
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most)
      return Number(value);
    const range =
      most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It takes a whole number, ${range}.`);
  };
}

/** Joins the values of a repeated option as paragraphs, as `git commit -m` does. */
export function paragraphs(value: string, earlier: string | undefined): string {
  return earlier === undefined ? value : `${earlier}\n\n${value}`;
}
