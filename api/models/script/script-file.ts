import { LineCounter, parseDocument } from "yaml";
import * as z from "zod";

const ToolCall = z.strictObject({
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()).optional(),
});

/** One reply of a scripted model. docs/models.md describes each key. */
const ScriptStep = z.strictObject({
  text: z.string().optional(),
  reasoning: z.string().optional(),
  tool_calls: z.array(ToolCall).optional(),
  delay: z.number().min(0).max(86_400).optional(),
  word_delay: z.number().min(0).max(60).optional(),
  error: z
    .strictObject({ status: z.number().int().min(400).max(599), message: z.string() })
    .optional(),
});
export type ScriptStep = z.infer<typeof ScriptStep>;

/** The replies to a prompt that matches. */
const ScriptRule = z.strictObject({
  match: z.coerce.string().refine(isRegExp, "Not a regular expression").optional(),
  steps: z
    .array(z.preprocess((step) => (typeof step === "string" ? { text: step } : step), ScriptStep))
    .min(1),
});
export type ScriptRule = z.infer<typeof ScriptRule>;

const Script = z.strictObject({ rules: z.array(ScriptRule).min(1) });

/** Returns a script's rules. Throws an error that says what is wrong with it, and where. */
export function parseScript(source: string): ScriptRule[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const { line } = lineCounter.linePos(syntaxError.pos[0]);
    throw new Error(`line ${line}: ${syntaxError.message}`);
  }

  const parsed = Script.safeParse(document.toJS());
  if (parsed.success) return parsed.data.rules;

  const mistakes = parsed.error.issues.map(
    ({ path, message }) => `${path.join(".") || "top level"}: ${message}`,
  );
  throw new Error(mistakes.join("; "));
}

function isRegExp(source: string): boolean {
  try {
    new RegExp(source);
    return true;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}
