import type { ScriptRule } from "./script-file.ts";

const INTRODUCTION =
  "This is chi's demo model: a fixed script, not a language model. " +
  'Say "use a tool" to see a tool call, "ask me a question" to be asked one, ' +
  'or "push" to be asked for an approval. ' +
  "For a real model, start llama.cpp, Ollama, LM Studio or vLLM, or run `chi bootstrap URL`.";

/** The script of the built-in model `demo`. */
export const DEMO_RULES: readonly ScriptRule[] = [
  {
    // The example programs declare this client tool.
    match: "\\bcall get_weather for (\\w+)",
    steps: [
      { tool_calls: [{ name: "get_weather", arguments: { city: "{{1}}" } }] },
      { tool_calls: [{ name: "write", arguments: { path: "{{1}}.txt", content: "{{result}}" } }] },
      { text: "The demo model has saved the weather in {{1}}.txt." },
    ],
  },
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
    match: "\\bpush\\b",
    steps: [
      {
        text: "The demo model will try to push to a remote that does not exist.",
        tool_calls: [{ name: "execute", arguments: { command: "git push no-such-remote" } }],
      },
      { text: "The demo model's push ended with this:\n\n```\n{{result}}\n```" },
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
  { steps: [{ text: INTRODUCTION }] },
];
