// What a turn that ended without an answer means: to a program, and to the model in its next turn.
import { headOf } from "../base/truncate.ts";
import type { Sender } from "../contract/sender.ts";
import type { TurnError } from "../contract/unattended.ts";
import { createPreview } from "./preview.ts";
import type { SessionState } from "./state.ts";

const MAX_CAUSE_CHARACTERS = 500;

/** The error of an ending that names none, as no ending of release 0.1.0 does. */
const USUAL_ERRORS: ReadonlyMap<string, TurnError> = new Map([
  ["canceled", { code: "canceled", retryable: false }],
  ["stopped", { code: "stopped", retryable: false }],
  ["limit", { code: "step_limit", retryable: false }],
  ["no_answer", { code: "no_answer", retryable: true }],
  ["worker_gone", { code: "worker_gone", retryable: true }],
]);

interface Ending {
  status: string;
  error?: TurnError;
  detail?: string;
  by?: Sender;
}

/** Returns an ending's error. Every ending has one, except `answered` and `command`. */
export function getTurnError({ status, error }: Ending): TurnError | undefined {
  if (status === "answered" || status === "command") return undefined;
  return error ?? USUAL_ERRORS.get(status) ?? { code: "unknown", retryable: false };
}

/** Returns what the model is told of a turn that it did not finish, or nothing if it did. */
export function explainEnding(state: SessionState, ending: Ending): string | undefined {
  const cause = describeCause(ending);
  if (!cause) return undefined;

  const running = [...state.tasks.values()].filter((task) => task.status === "running");
  if (running.length === 0) return cause;

  const tasks = running.map(({ id, command }) => `${id} (${createPreview(command)})`);
  return `${cause}\nThese background tasks are still running: ${tasks.join(", ")}.`;
}

function describeCause({ status, detail = "", by }: Ending): string | undefined {
  const cause = headOf(detail, MAX_CAUSE_CHARACTERS);

  switch (status) {
    case "failed":
      return `The last turn failed before you finished. ${cause}`.trimEnd();
    case "canceled":
      if (by) {
        return `${nameSender(by)} cancelled the last turn. Do not go on with it unless asked.`;
      }
      return `chi cancelled the last turn; the user did not. ${cause}`.trimEnd();
    case "stopped":
      return `${nameSender(by)} stopped the session during the last turn.`;
    case "limit":
      return `The last turn ended at a limit. ${cause}`.trimEnd();
    case "no_answer":
      return "Your last reply was empty.";
    case "worker_gone":
      return "The last turn was cut short by a crash.";
    default:
      return undefined;
  }
}

function nameSender(by: Sender | undefined): string {
  if (!by) return "chi";
  return by.parent ? `Another agent or a script (token "${by.token}")` : "The user";
}
