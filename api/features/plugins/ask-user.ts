import { createHash } from "node:crypto";
import type { LiveSession, QuestionDraft } from "../../engine/feature.ts";
import { checkChoice, checkList, checkObject, checkText } from "./checks.ts";
import type { Answer } from "./plugin.ts";

function optionOf(given: unknown): { label: string; effect: string } {
  const { label, effect } =
    typeof given === "string"
      ? { label: given, effect: "answer" }
      : checkObject("An option", given, ["label", "effect"]);
  return {
    label: checkText("An option's label", label, 500),
    effect: checkChoice("An option's effect", effect, ["answer", "deny", "spend", "permit"]),
  };
}

function draftOf(given: unknown): QuestionDraft {
  const question = checkObject("A question", given, ["text", "options", "multiple", "freeform"]);
  const options = checkList("A question's options", question.options).map(optionOf);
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

/** Puts a plugin's question to the user. `key` says where in the turn it is asked. */
export async function askUser(
  session: LiveSession,
  turnId: string | undefined,
  key: string,
  question: unknown,
  signal: AbortSignal,
): Promise<Answer> {
  if (turnId === undefined) throw new Error("A question needs a running turn or command.");
  const draft = draftOf(question);
  const askedBy = `${key}:${createHash("sha256").update(JSON.stringify(draft)).digest("hex").slice(0, 16)}`;
  try {
    const { options = [], text } = await session.ask(turnId, askedBy, draft, signal);
    return { options, text };
  } finally {
    // The plugin has stopped waiting. In a session that only went to sleep, the question stays open.
    const open = session.state.question;
    if (open?.askedBy === askedBy && !session.released.aborted) {
      session.commit([
        { type: "question.withdrawn", turn_id: turnId, question_id: open.question.id },
      ]);
    }
  }
}
