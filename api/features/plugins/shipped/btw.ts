import type { Chi } from "../plugin.ts";

const PREFACE =
  "The user has a side question. Answer it briefly, from what you know so far. " +
  "Call no tool and do not go on with the task: this exchange will not be kept.";

/** Adds /btw, which answers from the conversation and neither waits for a turn nor enters it. */
export default function btw(chi: Chi): void {
  const [stray] = Object.keys(chi.settings);
  if (stray !== undefined) throw new Error(`It has no setting ${stray}. Write \`btw: true\`.`);

  chi.command({
    name: "btw",
    args: "QUESTION",
    summary: "Ask a side question, without disturbing the turn",
    anytime: true,
    async run(question, context) {
      if (!question.trim()) throw new Error("Give a question: /btw QUESTION");

      const answer = await context.askModel(`${PREFACE}\n\n${question}`);
      if (!answer.trim()) {
        throw new Error("The model gave no answer in words. Ask again, or send it as a message.");
      }
      return answer;
    },
  });
}
