import { sha256Hex } from "../../base/hash.ts";
import type { LiveSession, NewQuestion } from "../../engine/feature.ts";
import { checkChoice, checkList, checkObject, checkText } from "./checks.ts";
import type { Answer } from "./plugin.ts";

const EFFECTS = ["answer", "deny", "spend", "permit"];

/**
 * Implements `context.ask`. `key` says where in the turn the question is asked: when a woken turn
 * asks the same question under the same key, it gets the answer that was given.
 */
export async function askUser(
  session: LiveSession,
  turnId: string | undefined,
  key: string,
  given: unknown,
  signal: AbortSignal,
): Promise<Answer> {
  if (turnId === undefined) throw new Error("A question needs a running turn or command.");

  const question = parseQuestion(given);
  const hash = sha256Hex(JSON.stringify(question));
  const askedBy = `${key}:${hash.slice(0, 16)}`;

  try {
    const { options = [], text } = await session.ask(turnId, askedBy, question, signal);
    return { options, text };
  } finally {
    // The plugin has stopped waiting. If the session only went to sleep, the question stays open.
    const open = session.state.question;
    if (open?.askedBy === askedBy && !session.released.aborted) {
      const question_id = open.question.id;
      session.commit([{ type: "question.withdrawn", turn_id: turnId, question_id }]);
    }
  }
}

function parseQuestion(given: unknown): NewQuestion {
  const question = checkObject("A question", given, ["text", "options", "multiple", "freeform"]);
  const options = checkList("A question's options", question.options).map(parseOption);

  const labels = options.map(({ label }) => label);
  if (new Set(labels).size < labels.length) throw new Error("A question's options must differ.");

  return {
    kind: "question",
    text: checkText("A question's text", question.text),
    options: labels,
    effects: options.map(({ effect }) => effect),
    multi_select: question.multiple === true,
    allow_freeform: question.freeform === true || options.length === 0,
  };
}

function parseOption(given: unknown): { label: string; effect: string } {
  const option = typeof given === "string" ? { label: given, effect: "answer" } : given;
  const { label, effect } = checkObject("An option", option, ["label", "effect"]);

  return {
    label: checkText("An option's label", label, 500),
    effect: checkChoice("An option's effect", effect, EFFECTS),
  };
}
