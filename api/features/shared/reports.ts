// A report tells the model that background work has ended. It is added at the end of the
// conversation, between two steps or two turns, so the prompt cache is kept.
import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import type { History } from "../../session/outcome.ts";
import type { SessionState } from "../../session/state.ts";
import { startTurn } from "../../session/turn-events.ts";

export interface Report {
  /** What it is about, such as `task k_1`. */
  source: string;
  text: string;
  /** The event that records its delivery, so that it is never given twice. */
  deliveredEvent: EventDraft;
  /** Whether it is a reason to start a turn in an idle session. */
  wakes: boolean;
}

/** The config key, under `session`, that says what a kind of report does to an idle session. */
export type WakeSetting = "task_wakes" | "delegate_reports";

/** Whether no turn is running or queued. */
export function isIdle({ turn, queue }: SessionState): boolean {
  return !turn && queue.length === 0;
}

/** Whether a report may start a turn in this session. */
export function mayWake(session: LiveSession, setting: WakeSetting): boolean {
  const { stopped, setup } = session.state;
  if (stopped || setup.archived) return false;

  const settings = session.config.latest().session;
  return settings[setting] === "wake" && !wasWokenInARow(session, settings.max_wakes);
}

/** Whether each of the last `count` turns that have ended was started by a report. */
function wasWokenInARow(history: History, count: number): boolean {
  const ended = history.state.turns.filter((turn) => turn.endSeq !== undefined);
  if (ended.length < count) return false;

  return ended.slice(ended.length - count).every(({ inputSeq }) => {
    const input = history.read(inputSeq);
    return "message" in input && input.message.kind === "report";
  });
}

export function createReportMessage({ source, text }: Pick<Report, "source" | "text">): Message {
  return { id: newId("m"), role: "user", kind: "report", source, text };
}

/**
 * Adds reports to the conversation in one batch, and starts a turn for them if the session is idle
 * and may be woken. Call it only before a step, or when the session is idle.
 */
export function deliverReports(
  session: LiveSession,
  setting: WakeSetting,
  reports: Report[],
): void {
  if (reports.length === 0) return;

  const isOff = session.config.latest().session[setting] === "off";
  const messages = isOff ? [] : reports.map(createReportMessage);
  const events = reports.map((report) => report.deliveredEvent);

  let turn_id = session.state.turn?.id;
  const wakes = !turn_id && reports.some((report) => report.wakes) && mayWake(session, setting);
  const prompt = wakes ? messages.shift() : undefined;
  if (prompt) {
    turn_id = newId("t");
    events.push(...startTurn({ turn_id, message: prompt }));
  }

  for (const message of messages) events.push({ type: "message.added", turn_id, message });
  session.commit(events);
}
