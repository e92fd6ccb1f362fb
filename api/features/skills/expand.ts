// Turns `/NAME ARGUMENTS` into the message that the model is sent.
import { dirname } from "node:path";
import { LIMITS } from "../../contract/limits.ts";
import { Refusal } from "../../contract/refusal.ts";
import { removeCodeBlocks, splitLines } from "../project/markdown.ts";
import type { Skill } from "./load-skills.ts";

/** `$ARGUMENTS[0]`, `$ARGUMENTS`, or `$1` where it does not start a price such as `$1.50`. */
const PLACEHOLDER = /\$ARGUMENTS\[(\d+)\]|\$ARGUMENTS\b|\$\{ARGUMENTS\}|\$(\d)(?!\w|[.,]\d)/g;
const WORD = /"([^"]*)"(?=\s|$)|'([^']*)'(?=\s|$)|\S+/g;
const SHELL_LINE = /(^|\s)!`[^`\n]+`|^```!/m;

/** Returns a skill's or a command's text with its arguments filled in. It runs and reads nothing. */
export function expandSkill(skill: Skill, args: string): string {
  const folder = dirname(skill.path);
  const body = skill.body.replaceAll(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder);
  const { text, hasPlaceholders } = fillIn({ ...skill, body }, args);

  const paragraphs = [
    skill.kind === "skill" && `Follow the skill ${skill.name}. Its files are in ${folder}.`,
    text,
    args && !hasPlaceholders && `Arguments: ${args}`,
    SHELL_LINE.test(body) && "[The commands after a ! were not run. Run those that you need.]",
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function fillIn(skill: Skill, args: string): { text: string; hasPlaceholders: boolean } {
  const words = [...args.matchAll(WORD)].map(([word, double, single]) => double ?? single ?? word);
  const numbers = listArgumentNumbers(skill.body);
  const first = numbers[0] ?? 1;

  // A skill's code blocks are mostly scripts, which have numbered arguments of their own.
  const fillsCode = skill.kind === "command" || numbers.length > 0 || Boolean(skill.argumentHint);

  function getValue(isCode: boolean, index?: string, digit?: string): string | undefined {
    if (index !== undefined) return words[Number(index)] ?? "";
    if (digit === undefined) return args;
    if (isCode && !fillsCode) return undefined;

    const number = Number(digit);
    const isLeftOut = !isCode && numbers.includes(number);
    return words[number - first] ?? (isLeftOut ? "" : undefined);
  }

  let hasPlaceholders = false;
  let bytes = Buffer.byteLength(skill.body);

  const lines = splitLines(skill.body).map(({ text, isCode }) =>
    text.replace(PLACEHOLDER, (written, index?: string, digit?: string) => {
      const value = getValue(isCode, index, digit);
      if (value === undefined) return written;

      hasPlaceholders = true;
      bytes += Buffer.byteLength(value);
      if (bytes > LIMITS.prompt_bytes) throw createTooLargeError(skill);
      return value;
    }),
  );
  return { text: lines.join("\n"), hasPlaceholders };
}

/**
 * Returns the numbers that a text's prose uses for arguments: an unbroken run from 1, or from 0 in
 * a file that counts from there. A lone `$5` is a price.
 */
function listArgumentNumbers(body: string): number[] {
  const used = [...removeCodeBlocks(body).matchAll(PLACEHOLDER)].map(([, , digit]) => digit);

  const numbers: number[] = [];
  for (let number = used.includes("0") ? 0 : 1; used.includes(String(number)); number++) {
    numbers.push(number);
  }
  return numbers;
}

function createTooLargeError({ name }: Skill): Refusal {
  return new Refusal(
    "too_large",
    `With these arguments, /${name} is over the limit of ${LIMITS.prompt_bytes} bytes. ` +
      "Put them in a file for the agent to read.",
  );
}
