import type { Rule } from "./script-file.ts";

const REAL =
  "For a real model, start llama.cpp, Ollama, LM Studio or vLLM, or run `chi bootstrap URL`.";

/** The script of the built-in model `demo`. */
export const DEMO_RULES: readonly Rule[] = [
  {
    match: "\\b(ask|question)\\b",
    steps: [
      {
        text: "The demo model will ask you a question.",
        tool_calls: [
          {
            name: "ask_user_question",
            arguments: { question: "Tabs or spaces?", options: ["Tabs", "Spaces"] },
          },
        ],
      },
      { text: "The demo model got this answer: {{result}}" },
    ],
  },
  {
    match: "\\b(tools?|files)\\b",
    steps: [
      {
        text: "The demo model will list this folder.",
        tool_calls: [{ name: "execute", arguments: { command: "ls" } }],
      },
      { text: "The demo model ran `ls`, which printed:\n\n```\n{{result}}\n```" },
    ],
  },
  {
    steps: [
      {
        text: `This is chi's demo model: a fixed script, not a language model. Say "use a tool" to see a tool call, or "ask me a question" to be asked one. ${REAL}`,
      },
    ],
  },
];
