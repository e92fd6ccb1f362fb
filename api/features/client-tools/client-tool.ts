import { headOf } from "../../base/truncate.ts";
import type { ClientTool, ClientToolCall } from "../../contract/client-tools.ts";
import type { Answer } from "../../contract/questions.ts";
import type { LiveSession, NewQuestion } from "../../engine/feature.ts";
import type { Tool, ToolResult } from "../../tools/tool.ts";
import { findValueFault } from "../context/json-schema.ts";
import { getParameters } from "./declarations.ts";

/** For people. A program reads the question's `call`, which is whole. */
const MAX_SHOWN_CHARACTERS = 2000;

/** Creates a tool whose every call is a question, and whose result is that question's answer. */
export function createClientTool(session: LiveSession, declared: ClientTool): Tool {
  const { name, description } = declared;
  const parameters = getParameters(declared);

  return {
    name,
    // The session sleeps while it waits, and the repeated call finds the answer in the log.
    resumable: true,
    spec: () => ({ name, description, parameters }),

    prepare(args, { callId, signal }) {
      const fault = findValueFault(parameters, args);
      if (fault) throw new Error(`Bad arguments: ${fault}. Call ${name} again.`);

      return {
        effects: {},
        async run() {
          const turnId = session.state.turn?.id ?? "";
          const question = createQuestion({ name, arguments: args });
          return toResult(await session.ask(turnId, `call:${callId}`, question, signal));
        },
      };
    },
  };
}

/** It is an ordinary question with a free answer to a client that does not know its kind. */
function createQuestion(call: ClientToolCall): NewQuestion {
  const json = JSON.stringify(call.arguments);
  const shown =
    json.length > MAX_SHOWN_CHARACTERS ? `${headOf(json, MAX_SHOWN_CHARACTERS)}…` : json;

  return {
    kind: "tool_call",
    text: `Run the client tool ${call.name}\n${shown}`,
    options: [],
    effects: [],
    multi_select: false,
    allow_freeform: true,
    call,
  };
}

/** Most hosts have no field that marks a failure, so the text says it too. */
function toResult({ text, is_error, dismiss }: Answer): ToolResult {
  if (dismiss) {
    return { text: `The caller did not run this call. ${text ?? ""}`.trim(), error: true };
  }
  if (is_error) return { text: `Error: ${text || "the tool failed."}`, error: true };
  return { text: text || "(no output)" };
}
