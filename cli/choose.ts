import { createInterface } from "node:readline";
import { usageError } from "./failure.ts";
import type { Output } from "./output.ts";

/** Asks the person at the terminal for one of `choices`, by number or name, until they give one. */
export async function choose(
  question: string,
  choices: readonly string[],
  terminal: Output,
): Promise<string> {
  const prompt = `${question} [1-${choices.length}] `;
  terminal.table(choices.map((choice, index) => [`${index + 1}.`, choice]));
  terminal.raw(prompt);
  for await (const line of createInterface({ input: process.stdin, terminal: false })) {
    const chosen = choices[Number(line) - 1] ?? choices.find((choice) => choice === line.trim());
    if (chosen !== undefined) return chosen;
    terminal.raw(prompt);
  }
  throw usageError("Nothing was chosen.");
}
