// The journal of a bundle command, as far as the guardrails read it too. They load on every
// session's first tool call, so this file does without zod.
import { join } from "node:path";
import { Refusal } from "../contract/refusal.ts";
import { readIfPresent } from "./durable.ts";

export const openJournal = (bundles: string): string => join(bundles, ".journal.json");

/** Undefined when there is no such file. `parse` throws on a wrong shape. */
export function readJournal<T>(file: string, parse: (json: unknown) => T): T | undefined {
  const text = readIfPresent(file);
  if (text === undefined) return undefined;
  try {
    return parse(JSON.parse(text));
  } catch {
    const wayOut = "Delete it, then upgrade each bundle that `chi bundle list` marks";
    throw new Refusal(
      "bad_config",
      `${file}, left by a bundle command that was cut short, is damaged. ${wayOut}`,
    );
  }
}

/**
 * The bundle that a command has not finished changing, and its rule files as they were, in base64
 * by name.
 */
export function savedRules(
  bundles: string,
): { bundle: string; rules: Record<string, string> } | undefined {
  return readJournal(openJournal(bundles), (json) => {
    const { bundle, rules }: Record<string, unknown> = Object(json);
    if (typeof bundle !== "string" || typeof rules !== "object" || !rules) {
      throw new Error("It is misshapen.");
    }
    return {
      bundle,
      rules: Object.fromEntries(Object.entries(rules).map(([name, text]) => [name, String(text)])),
    };
  });
}
