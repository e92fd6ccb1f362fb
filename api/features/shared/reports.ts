// How news from background work reaches the model: at the tail, between two steps or two turns.
import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import type { History } from "../../session/outcome.ts";
import type { SessionState } from "../../session/state.ts";
import { startTurn } from "../../session/turn-events.ts";

export interface Report {
  source: string;
  text: string;
  /** The event that says it has been delivered. */
  delivered: EventDraft;
  /** It is no reason to start a turn. */
  quiet?: boolean;
}

/** The config key that says what a report does to an idle session. */
export type WakeKey = "task_wakes" | "delegate_reports";

export function isIdle({ turn, queue }: SessionState): boolean {
  return !turn && queue.length === 0;
}

/** Whether each of the last `count` turns that have ended was started by a report. */
function wokenInARow(history: History, count: number): boolean {
  const turns = history.state.turns.filter((turn) => turn.endSeq !== undefined);
  if (turns.length < count) return false;
  return turns.slice(turns.length - count).every(({ inputSeq }) => {
    const input = history.read(inputSeq);
    return "message" in input && input.message.kind === "report";
  });
}

export function mayWake(session: LiveSession, key: WakeKey): boolean {
  const settings = session.config.latest().session;
  const { stopped, setup } = session.state;
  return (
    settings[key] === "wake" &&
    !stopped &&
    !setup.archived &&
    !wokenInARow(session, settings.max_wakes)
  );
}

export function reportMessage({ source, text }: Pick<Report, "source" | "text">): Message {
  return { id: newId("m"), role: "user", kind: "report", source, text };
}

/** One batch. Call it only before a step, or when the session is idle. */
export function deliver(session: LiveSession, key: WakeKey, reports: Report[]): void {
  if (reports.length === 0) return;
  const messages = session.config.latest().session[key] === "off" ? [] : reports.map(reportMessage);
  const drafts = reports.map((report) => report.delivered);
  let turn_id = session.state.turn?.id;
  const wakes = !turn_id && reports.some((report) => !report.quiet) && mayWake(session, key);
  const prompt = wakes ? messages.shift() : undefined;
  if (prompt) {
    turn_id = newId("t");
    drafts.push(...startTurn({ turn_id, message: prompt }));
  }
  session.commit([
    ...drafts,
    ...messages.map((message): EventDraft => ({ type: "message.added", turn_id, message })),
  ]);
}
