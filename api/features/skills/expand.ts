// Turns `/NAME ARGUMENTS` into the message that the model is sent.
import { dirname } from "node:path";
import { LIMITS } from "../../contract/limits.ts";
import { Refusal } from "../../contract/refusal.ts";
import { type Line, removeCodeBlocks, removeCodeSpans, splitLines } from "../project/markdown.ts";
import type { Skill } from "./load-skills.ts";

/** `$ARGUMENTS[0]`, `$ARGUMENTS`, or `$1` where it does not start a price such as `$1.50`. */
const PLACEHOLDER = /\$ARGUMENTS\[(\d+)\]|\$ARGUMENTS\b|\$\{ARGUMENTS\}|\$(\d)(?!\w|[.,]\d)/g;
const WORD = /"([^"]*)"(?=\s|$)|'([^']*)'(?=\s|$)|\S+/g;
const AWK_PROGRAM = /\bawk [^']{0,50}'/;
const SHELL_LINE = /(^|\s)!`[^`\n]+`|^```!/m;

/** How a file numbers its arguments. */
interface Numbering {
  /** The number of the first argument: 1, or 0 in a file that counts from there. */
  first: number;
  /** The unbroken run of numbers in its prose. A lone `$5` is a price. */
  certain: number[];
  /** Whether any other number stands for an argument, if one is given. */
  isLikely: boolean;
}

/** Returns a skill's or a command's text with its arguments filled in. It runs nothing. */
export function expandSkill(skill: Skill, args: string): string {
  const folder = dirname(skill.path);
  const body = skill.body.replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder);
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
  const { first, certain, isLikely } = findNumbering(skill);

  function getValue(
    line: Line & { isAwk: boolean },
    index?: string,
    digit?: string,
  ): string | undefined {
    if (index !== undefined) return words[Number(index)] ?? "";
    if (digit === undefined) return args;

    const word = words[Number(digit) - first];
    if (!isLikely || line.isAwk) return undefined;
    return !line.isCode && certain.includes(Number(digit)) ? (word ?? "") : word;
  }

  let hasPlaceholders = false;
  let bytes = Buffer.byteLength(skill.body);

  const marked = splitLines(skill.body).map((it) => ({ ...it, isAwk: AWK_PROGRAM.test(it.text) }));
  const lines = marked.map((line) =>
    line.text.replace(PLACEHOLDER, (written, index?: string, digit?: string) => {
      const value = getValue(line, index, digit);
      if (value === undefined) return written;

      hasPlaceholders = true;
      bytes += Buffer.byteLength(value);
      if (bytes > LIMITS.prompt_bytes) throw createTooLargeError(skill);
      return value;
    }),
  );
  return { text: lines.join("\n"), hasPlaceholders };
}

/** Tells numbered arguments from the `$1` of a script, a price or a design token. */
function findNumbering({ kind, body, argumentHint }: Skill): Numbering {
  const takesArguments = kind === "command" || Boolean(argumentHint);
  const prose = removeCodeBlocks(body);
  const searched = takesArguments ? prose : removeCodeSpans(prose);
  const used = [...searched.matchAll(PLACEHOLDER)].map(([, , digit]) => digit);

  const first = used.includes("0") ? 0 : 1;
  const certain: number[] = [];
  for (let number = first; used.includes(String(number)); number++) certain.push(number);

  const isLikely = certain.length > 0 || (takesArguments && !body.includes("$ARGUMENTS"));
  return { first, certain, isLikely };
}

function createTooLargeError({ name }: Skill): Refusal {
  return new Refusal(
    "too_large",
    `With these arguments, /${name} is over the limit of ${LIMITS.prompt_bytes} bytes. ` +
      "Put them in a file for the agent to read.",
  );
}
