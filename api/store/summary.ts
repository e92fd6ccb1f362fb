import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errnoOf, messageOf, Refusal } from "../contract/refusal.ts";
import type { Session } from "../contract/sessions.ts";
import { needsWorker } from "../session/busy.ts";
import { describeSession } from "../session/describe.ts";
import { emptyState } from "../session/state.ts";
import { readIfPresent } from "./durable.ts";
import { logPath, SessionView } from "./session-view.ts";

/** What a list needs of a session. It is only a cache: one that is missing, torn or stale is made again. */
export interface Summary {
  /** The size and time of the log that it was made from. */
  log: string;
  needs_worker: boolean;
  session: Session;
}

export const summaryPath = (sessionDir: string): string => join(sessionDir, "summary.json");

/** Changes whenever the log does; undefined when there is no log. */
export function logStamp(sessionDir: string): string | undefined {
  try {
    const stat = statSync(logPath(sessionDir), { throwIfNoEntry: false });
    return stat && `${stat.size}@${stat.mtimeMs}`;
  } catch (error) {
    // Reading it will fail too, and say why.
    return errnoOf(error) === "ENOTDIR" ? undefined : errnoOf(error);
  }
}

/** `stamp` must be from before the view was refreshed, or from its writer, so that it is never too new. */
export function summarize({ state }: SessionView, stamp: string): Summary {
  return { log: stamp, needs_worker: needsWorker(state), session: describeSession(state) };
}

/** Returns false when it could not be written, as on a full disk, which costs only speed. */
export function saveSummary(sessionDir: string, summary: Summary): boolean {
  try {
    writeFileSync(summaryPath(sessionDir), JSON.stringify(summary), { mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

/** The fields that a list reads, and a few of those that it only passes on. */
const TEXT_FIELDS = ["dir", "preview", "status", "created_at", "updated_at"];

function savedSummary(id: string, sessionDir: string): Summary | undefined {
  try {
    const summary = JSON.parse(readIfPresent(summaryPath(sessionDir)) ?? "null");
    const whole =
      summary?.session?.id === id &&
      TEXT_FIELDS.every((name) => typeof summary.session[name] === "string");
    return whole ? summary : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || errnoOf(error)) return undefined;
    throw error;
  }
}

/** A session's summary, or undefined if it is gone. A damaged session is listed, with its `problem`. */
export function loadSummary(
  id: string,
  sessionDir: string,
  known?: SessionView,
): Summary | undefined {
  const stamp = logStamp(sessionDir);
  if (!stamp) return undefined;
  const saved = known ? undefined : savedSummary(id, sessionDir);
  if (saved?.log === stamp) return saved;
  let view = new SessionView(id, sessionDir);
  try {
    if (known?.log.isCurrent()) view = known;
    const summary = summarize(view.refresh(), stamp);
    if (!known) saveSummary(sessionDir, summary);
    return summary;
  } catch (error) {
    const at = statSync(sessionDir, { throwIfNoEntry: false })?.mtime.toISOString();
    if (!at || errnoOf(error) === "not_found") return undefined;
    const problem =
      error instanceof Refusal
        ? error.message
        : `Cannot read ${view.log.path}: ${messageOf(error)}`;
    const readable =
      view.state.cursor > 0 ? view.state : { ...emptyState(id), createdAt: at, updatedAt: at };
    const session: Session = { ...describeSession(readable), status: "stopped", problem };
    // A fault of the system may pass, so it is not remembered.
    return { log: error instanceof Refusal ? stamp : "", needs_worker: false, session };
  }
}
