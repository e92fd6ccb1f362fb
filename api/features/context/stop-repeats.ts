import { isDeepStrictEqual } from "node:util";
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { Feature } from "../../engine/feature.ts";
import { turnNote } from "../../session/turn-events.ts";

const WARN_AT = 3;
const STOP_AT = 6;
const WARNING =
  `You have made the same call ${WARN_AT} times in a row, with the same result. Do something ` +
  "else, or answer with what you have. If you go on repeating it, the turn will be stopped.";
const WAITING_TOOLS = new Set(["task_wait", "delegate_result", "ask_session", "ask_user_question"]);
const SLEEP_COMMAND = /\bsleep\s+[\d.]/;

/** One reply's calls, and their results by call id. */
interface Step {
  calls: ToolCall[];
  results: Map<string | undefined, Message>;
}

/** Waiting is the one job that is done by asking the same thing again. */
function isWaiting({ name, arguments: { command, tool } }: ToolCall): boolean {
  if (name === "call_tool") return WAITING_TOOLS.has(String(tool).replace(/^.*\//, ""));
  if (WAITING_TOOLS.has(name)) return true;
  return typeof command === "string" && SLEEP_COMMAND.test(command);
}

/** Returns what a step did and got, without the ids that differ every time. */
function getFingerprint({ calls, results }: Step): unknown {
  return calls.map(({ id, name, arguments: args }) => {
    const result = results.get(id);
    return [name, args, result?.text, result?.images];
  });
}

function isRepeat(previous: Step | undefined, step: Step): boolean {
  if (!previous || step.calls.some(isWaiting)) return false;
  return isDeepStrictEqual(getFingerprint(previous), getFingerprint(step));
}

/** Warns a model that repeats a step with the same results, and fails its turn if it goes on. */
export function stopRepeats(): Feature {
  let previous: Step | undefined;
  let current: Step | undefined;
  let timesInARow = 0;
  let warned = false;

  function foldResult(result: Message): void {
    if (!current) return;
    current.results.set(result.tool_call_id, result);
    if (current.results.size !== current.calls.length) return;

    if (isRepeat(previous, current)) {
      timesInARow++;
    } else {
      timesInARow = 1;
      warned = false;
    }
    previous = current;
  }

  function foldMessage({ role, kind, text, tool_calls }: Message): void {
    if (tool_calls?.length) {
      current = { calls: tool_calls, results: new Map() };
    } else if (kind === "turn_note") {
      if (text === WARNING) warned = true;
    } else if (role === "user") {
      previous = undefined;
      timesInARow = 0;
    }
  }

  return {
    fold(event) {
      if (event.type === "tool.finished") foldResult(event.message);
      if (event.type === "message.added") foldMessage(event.message);
    },
    beforeStep(run) {
      if (timesInARow >= STOP_AT) {
        const name = previous?.calls[0]?.name.slice(0, 80);
        const detail =
          `The model called ${name} ${timesInARow} times in a row with the same result, and was ` +
          "stopped. Tell it what to try instead, or pick another model.";
        run.end({ status: "failed", detail, error: { code: "repetition", retryable: false } });
      }

      if (timesInARow >= WARN_AT && !warned) run.commit([turnNote(run.id, WARNING)]);
    },
  };
}
