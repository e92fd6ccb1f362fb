import * as z from "zod";
import type { Answer } from "../../contract/questions.ts";
import type { Feature, LiveSession, NewQuestion } from "../../engine/feature.ts";
import { NOBODY_ANSWERS } from "../../session/denials.ts";
import { defineTool } from "../../tools/tool.ts";

const parameters = z.object({
  question: z.string().min(1),
  options: z.array(z.string().min(1)).min(2).max(8),
  header: z.string().optional(),
  multi_select: z.boolean().optional(),
  allow_freeform: z.boolean().optional(),
});

/** Gives the model a tool with which to ask the user a question. */
export function askUser(session: LiveSession): Feature {
  const tool = defineTool({
    name: "ask_user_question",
    description: "Ask the user to choose, and wait for the answer.",
    parameters,
    // The session sleeps while it waits, and the repeated call finds the answer in the log.
    resumable: true,

    async run(args, { callId, signal }) {
      const turnId = session.state.turn?.id ?? "";
      const answer = await session.ask(turnId, `call:${callId}`, createQuestion(args), signal);
      return { text: formatAnswer(answer) };
    },
  });

  return { tools: () => [tool] };
}

function createQuestion(args: z.infer<typeof parameters>): NewQuestion {
  const options = [...new Set(args.options)];

  return {
    kind: "question",
    text: args.question,
    header: args.header,
    options,
    effects: options.map(() => "answer"),
    multi_select: args.multi_select ?? false,
    allow_freeform: args.allow_freeform ?? true,
  };
}

function formatAnswer(answer: Answer): string {
  const { dismiss, options, text } = answer;

  if (answer === NOBODY_ANSWERS) return `The question was not asked. ${text}`;
  if (dismiss) return `The user dismissed the question. ${text ?? "Use your own judgement."}`;
  return JSON.stringify({ selected: options, freeform: text ?? null });
}
