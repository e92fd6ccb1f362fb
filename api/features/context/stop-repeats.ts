import { isDeepStrictEqual } from "node:util";
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { Feature } from "../../engine/feature.ts";
import { turnNote } from "../../session/turn-events.ts";

const WARN_AT = 3;
const STOP_AT = 6;
/** The longest run of steps whose repetition is noticed. */
const MAX_PERIOD = 8;
const WARNING =
  `You have made the same call ${WARN_AT} times in a row, with the same result. Do something ` +
  "else, or answer with what you have. If you go on repeating it, the turn will be stopped.";
const CYCLE_WARNING =
  `You have gone round the same few calls ${WARN_AT} times, with the same results. Do something ` +
  "else, or answer with what you have. If you go on repeating them, the turn will be stopped.";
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

/** Counts how often the latest steps have been gone through in a row. */
class CycleCounter {
  /** The latest first. */
  private recent: unknown[] = [];
  /** At index `n`: how many steps in a row were each the same as the one `n + 1` before. */
  private matches: number[] = [];

  add(step: Step): void {
    const fingerprint = getFingerprint(step);
    const canRepeat = !step.calls.some(isWaiting);

    this.matches = this.recent.map((earlier, index) =>
      canRepeat && isDeepStrictEqual(earlier, fingerprint) ? (this.matches[index] ?? 0) + 1 : 0,
    );
    this.recent = [fingerprint, ...this.recent].slice(0, MAX_PERIOD);
  }

  /** Returns the cycle that has come round most often, with its length in steps. */
  findCycle(): { period: number; rounds: number } {
    let found = { period: 1, rounds: 1 };
    for (const [index, matches] of this.matches.entries()) {
      const period = index + 1;
      const rounds = 1 + Math.floor(matches / period);
      if (rounds > found.rounds) found = { period, rounds };
    }
    return found;
  }
}

/** Warns a model that repeats its steps with the same results, and fails its turn if it goes on. */
export function stopRepeats(): Feature {
  let counter = new CycleCounter();
  let current: Step | undefined;
  let warned = false;

  function foldResult(result: Message): void {
    if (!current) return;
    current.results.set(result.tool_call_id, result);
    if (current.results.size !== current.calls.length) return;

    counter.add(current);
    if (counter.findCycle().rounds < WARN_AT) warned = false;
  }

  function foldMessage({ role, kind, text, tool_calls }: Message): void {
    if (tool_calls?.length) {
      current = { calls: tool_calls, results: new Map() };
    } else if (kind === "turn_note") {
      if (text === WARNING || text === CYCLE_WARNING) warned = true;
    } else if (role === "user") {
      counter = new CycleCounter();
    }
  }

  return {
    fold(event) {
      if (event.type === "tool.finished") foldResult(event.message);
      if (event.type === "message.added") foldMessage(event.message);
    },
    beforeStep(run) {
      const { period, rounds } = counter.findCycle();
      if (rounds >= STOP_AT) {
        const name = current?.calls[0]?.name.slice(0, 80);
        const repeated =
          period === 1
            ? `called ${name} ${rounds} times in a row with the same result`
            : `went round the same ${period} steps ${rounds} times with the same results`;
        const advice = "Tell it what to try instead, or pick another model.";
        const detail = `The model ${repeated}, and was stopped. ${advice}`;
        run.end({ status: "failed", detail, error: { code: "repetition", retryable: false } });
      }

      if (rounds < WARN_AT || warned) return;
      run.commit([turnNote(run.id, period === 1 ? WARNING : CYCLE_WARNING)]);
    },
  };
}
