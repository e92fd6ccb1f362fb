import { isDeepStrictEqual } from "node:util";
import type { Message, ToolCall } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Feature } from "../../engine/feature.ts";
import { turnNote } from "../../session/turn-events.ts";

const TELL_AT = 3;
const STOP_AT = 6;
const NOTE = `You have made the same call ${TELL_AT} times in a row, with the same result. Do something else, or answer with what you have. If you go on repeating it, the turn will be stopped.`;
const WAITING_TOOLS = new Set(["task_wait", "delegate_result", "ask_session", "ask_user_question"]);

/** Waiting is the one job that is done by asking the same thing again. */
function waits({ name, arguments: { command, tool } }: ToolCall): boolean {
  if (name === "call_tool") return WAITING_TOOLS.has(String(tool).replace(/^.*\//, ""));
  return (
    WAITING_TOOLS.has(name) || (typeof command === "string" && /\bsleep\s+[\d.]/.test(command))
  );
}

interface Step {
  calls: ToolCall[];
  results: Map<string | undefined, Message>;
}

function essence({ calls, results }: Step): unknown {
  return calls.map(({ id, name, arguments: args }) => [
    name,
    args,
    results.get(id)?.text,
    results.get(id)?.images,
  ]);
}

/** Tells a model that repeats a step with the same results so, and then ends its turn. */
export function stopRepeats(): Feature {
  let previous: Step | undefined;
  let current: Step | undefined;
  let repeats = 0;
  let told = false;

  function finish(step: Step): void {
    const same =
      previous && !step.calls.some(waits) && isDeepStrictEqual(essence(previous), essence(step));
    repeats = same ? repeats + 1 : 1;
    told &&= repeats > 1;
    previous = step;
  }

  return {
    fold(event) {
      if (event.type === "tool.finished" && current) {
        current.results.set(event.message.tool_call_id, event.message);
        if (current.results.size === current.calls.length) finish(current);
      } else if (event.type === "message.added") {
        const { role, kind, text, tool_calls } = event.message;
        if (tool_calls?.length) current = { calls: tool_calls, results: new Map() };
        else if (kind === "turn_note") told ||= text === NOTE;
        else if (role === "user") [previous, repeats] = [undefined, 0];
      }
    },
    beforeStep(run) {
      if (repeats >= STOP_AT) {
        const name = previous?.calls[0]?.name.slice(0, 80);
        throw new Refusal(
          "unavailable",
          `The model called ${name} ${repeats} times in a row with the same result, and was stopped. Tell it what to try instead, or pick another model.`,
        );
      }
      if (repeats >= TELL_AT && !told) run.commit([turnNote(run.id, NOTE)]);
    },
  };
}
