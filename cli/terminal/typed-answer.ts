import type { Answer, Question } from "chi-sdk";

export const isYesOrNo = (line: string): boolean =>
  /^(y|yes|n|no|ok|okay|allow|approve)[.!]?$/i.test(line);

/**
 * What a typed line answers: a label, numbers such as `2` or `1,3` with an optional `: reason`, or free text where
 * the question takes it. Undefined when the line is a message or a command instead.
 */
export function typedAnswer(
  { options, allow_freeform }: Question,
  line: string,
): Answer | undefined {
  const label = options.find((option) => option.toLowerCase() === line.toLowerCase());
  if (label !== undefined) return { options: [label] };
  const [, numbers, text] = /^(\d+(?:[ ,]+\d+)*)(?::\s+(.+))?$/s.exec(line) ?? [];
  const chosen = numbers?.split(/[ ,]+/).map((number) => options[Number(number) - 1]);
  if (chosen?.every((option) => option !== undefined)) return { options: chosen, text };
  if (allow_freeform) return /^(\/[a-z][\w-]*(\s|$)|!)/i.test(line) ? undefined : { text: line };
  if (chosen) throw new Error(`The options are numbered 1 to ${options.length}.`);
  if (isYesOrNo(line)) {
    throw new Error(
      `To answer, type a number: 1 is "${options[0]}" and ${options.length} is "${options.at(-1)}".`,
    );
  }
  return undefined;
}
