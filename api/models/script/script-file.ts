import { LineCounter, parseDocument } from "yaml";
import * as z from "zod";

function isPattern(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

const Step = z.strictObject({
  text: z.string().optional(),
  reasoning: z.string().optional(),
  tool_calls: z
    .array(
      z.strictObject({ name: z.string(), arguments: z.record(z.string(), z.unknown()).optional() }),
    )
    .optional(),
  delay: z.number().min(0).max(86_400).optional(),
  word_delay: z.number().min(0).max(60).optional(),
  error: z
    .strictObject({ status: z.number().int().min(400).max(599), message: z.string() })
    .optional(),
});
export type Step = z.infer<typeof Step>;

const Rule = z.strictObject({
  match: z.coerce.string().refine(isPattern, "Not a regular expression").optional(),
  steps: z
    .array(z.preprocess((step) => (typeof step === "string" ? { text: step } : step), Step))
    .min(1),
});
export type Rule = z.infer<typeof Rule>;

const Script = z.strictObject({ rules: z.array(Rule).min(1) });

/** A script's rules, or what is wrong with it and where. */
export function parseScript(source: string): Rule[] | string {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const [broken] = document.errors;
  if (broken) return `line ${lineCounter.linePos(broken.pos[0]).line}: ${broken.message}`;
  const parsed = Script.safeParse(document.toJS());
  if (parsed.success) return parsed.data.rules;
  return parsed.error.issues
    .map(({ path, message }) => `${path.join(".") || "top level"}: ${message}`)
    .join("; ");
}
