import type { RestartHold } from "../contract/problem.ts";
import { Refusal } from "../contract/refusal.ts";
import { hasRunningTasks } from "./background.ts";
import { isOwnOffer, type SessionState } from "./state.ts";

const HOLDS: ReadonlyArray<[RestartHold, string, (state: SessionState) => boolean]> = [
  [
    "continue_offered",
    "the offer to continue waits for an answer",
    (s) => isOwnOffer(s.question?.question),
  ],
  [
    "relays_open",
    "a delegate's question is open here",
    (s) => s.question?.question.relayed_from !== undefined,
  ],
  ["question_pending", "a question waits for an answer", (s) => s.question !== undefined],
  [
    "command_running",
    "a command is running",
    (s) => s.turn?.isCommand === true || s.asides.size > 0,
  ],
  ["turn_running", "a turn is running", (s) => s.turn !== undefined],
  ["input_queued", "a turn is queued", (s) => s.queue.length > 0],
  ["background_tasks", "background tasks are running", hasRunningTasks],
];

/** What a restart would interrupt now, most specific first, as the refusal that says so. */
export function restartHold(state: SessionState): Refusal | undefined {
  const [reason, words] = HOLDS.find(([, , applies]) => applies(state)) ?? [];
  const detail = `Not now: ${words}. Try again later, or defer it with when_idle (--when-idle).`;
  return reason && new Refusal("restart_refused", detail, { reason });
}
