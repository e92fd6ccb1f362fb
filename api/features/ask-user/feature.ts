import * as z from "zod";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { defineTool } from "../../tools/tool.ts";

const parameters = z.object({
  question: z.string().min(1),
  options: z.array(z.string().min(1)).min(2).max(8),
  header: z.string().optional(),
  multi_select: z.boolean().optional(),
  allow_freeform: z.boolean().optional(),
});

export function askUser(session: LiveSession): Feature {
  const tool = defineTool({
    name: "ask_user_question",
    description: "Ask the user to choose, and wait for the answer.",
    parameters,
    resumable: true,
    async run(
      { question: text, header, multi_select = false, allow_freeform = true, ...args },
      { callId, signal },
    ) {
      const options = [...new Set(args.options)];
      const effects = options.map(() => "answer");
      const question = {
        kind: "question",
        text,
        header,
        options,
        effects,
        multi_select,
        allow_freeform,
      };
      const answer = await session.ask(
        session.state.turn?.id ?? "",
        `call:${callId}`,
        question,
        signal,
      );
      if (answer.dismiss)
        return {
          text: `The user dismissed the question. ${answer.text ?? "Use your own judgement."}`,
        };
      return { text: JSON.stringify({ selected: answer.options, freeform: answer.text ?? null }) };
    },
  });
  return { tools: () => [tool] };
}
