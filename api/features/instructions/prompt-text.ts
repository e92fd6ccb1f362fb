// How instruction files stand in the system prompt. A logged prompt is the only record of what a
// session began with, so these words are also read back, and must not change.
import type { InstructionFile } from "./instruction-files.ts";

/** Follows the last file. */
export const CLOSING_WORDS = "This session began on";

const HEADING = /^Instructions from (\/.*):$/gm;
const NEXT_SECTION = new RegExp(
  `^\n\n(Instructions from /|/.* holds the project's instructions|${CLOSING_WORDS})`,
);

/** Returns a file's text under its heading, or what the model is told in its place. */
export function formatInstructions({ path, text, fits, refusal }: InstructionFile): string {
  if (refusal !== undefined) {
    return `${path} holds the project's instructions, but could not be read: ${refusal}`;
  }
  if (!fits || text === undefined) {
    return `${path} holds the project's instructions. It is long: read it in parts.`;
  }
  return `Instructions from ${path}:\n\n${text}`;
}

/** Whether a prompt holds this section whole, and not just the start of a longer one. */
export function hasSection(system: string, section: string): boolean {
  const start = system.indexOf(section);
  return start >= 0 && NEXT_SECTION.test(system.slice(start + section.length));
}

/** Returns the paths of the files whose text a prompt holds. */
export function listHeadedPaths(text: string): string[] {
  return [...text.matchAll(HEADING)].map(([, path = ""]) => path);
}
