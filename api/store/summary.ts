import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isOutOfDescriptors } from "../base/descriptors.ts";
import { errnoOf, messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Session } from "../contract/sessions.ts";
import { needsWorker } from "../session/busy.ts";
import { describeSession } from "../session/describe.ts";
import type { LedgerEntry } from "../session/ledger.ts";
import { emptyState } from "../session/state.ts";
import { readIfPresent } from "./durable.ts";
import { restoreView } from "./saved-state.ts";
import { logPath, SessionView } from "./session-view.ts";

/** What a list needs of a session. It is a cache: one that is missing, torn or stale is made again. */
export interface Summary {
  /** The size and time of the log that it was made from. */
  log: string;
  needs_worker: boolean;
  session: Session;
  ledger: LedgerEntry[];
  first_prompt?: string;
}

const BEHIND = "@behind";

/** Whether a live worker has written more than this summary covers, and is about to sync it. */
export function isBehind({ log }: Summary): boolean {
  return log.endsWith(BEHIND);
}

export function summaryPath(sessionDir: string): string {
  return join(sessionDir, "summary.json");
}

/** Changes whenever the log does; undefined when there is no log. */
export function logStamp(sessionDir: string): string | undefined {
  try {
    const stat = statSync(logPath(sessionDir), { throwIfNoEntry: false });
    return stat && `${stat.size}@${stat.mtimeMs}`;
  } catch (error) {
    if (errnoOf(error) === "ENOTDIR") return undefined;

    // The code serves as a stamp. Reading the log will fail too, and say why.
    return errnoOf(error);
  }
}

/** `stamp` must never be too new: take it before the view is refreshed, or from its writer. */
export function summarize({ state }: SessionView, stamp: string): Summary {
  return {
    log: stamp,
    needs_worker: needsWorker(state),
    session: describeSession(state),
    ledger: state.ledger.entries,
    first_prompt: state.firstPrompt,
  };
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

function readSavedSummary(id: string, sessionDir: string): Summary | undefined {
  try {
    const summary = JSON.parse(readIfPresent(summaryPath(sessionDir)) ?? "null");
    if (summary?.session?.id !== id) return undefined;

    const isWhole = TEXT_FIELDS.every((name) => typeof summary.session[name] === "string");

    // Release 0.1.0 writes no ledger.
    return isWhole && Array.isArray(summary.ledger) ? summary : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || errnoOf(error)) return undefined;
    throw error;
  }
}

/**
 * A session's summary, or undefined if it is gone. A damaged session has one too, with its
 * `problem`. With a `cachedView`, summary.json is neither read nor written.
 */
export function loadSummary(
  id: string,
  sessionDir: string,
  cachedView?: SessionView,
): Summary | undefined {
  const stamp = logStamp(sessionDir);
  if (!stamp) return undefined;

  if (!cachedView) {
    const saved = readSavedSummary(id, sessionDir);
    if (saved?.log === stamp) return saved;
  }

  let view = new SessionView(id, sessionDir);
  try {
    view = cachedView?.log.isCurrent() ? cachedView : restoreView(id, sessionDir);
    view.refresh();

    // The rest of the log will reach the disk with no change of stamp, so this gets another.
    if (view.log.isBehind) return summarize(view, `${view.log.size}${BEHIND}`);

    const summary = summarize(view, stamp);
    if (!cachedView) saveSummary(sessionDir, summary);
    return summary;
  } catch (error) {
    // That is the reader's trouble, and says nothing of the session.
    const mayPass = error instanceof Refusal && error.code === "unavailable";
    if (mayPass || isOutOfDescriptors(error)) throw error;
    return summarizeUnreadable(view, stamp, error);
  }
}

/** Lists a session by as much of its log as could be read. */
function summarizeUnreadable(
  view: SessionView,
  stamp: string,
  error: unknown,
): Summary | undefined {
  const modifiedAt = statSync(view.dir, { throwIfNoEntry: false })?.mtime.toISOString();
  const wasDeleted = error instanceof Refusal && error.code === "not_found";
  if (!modifiedAt || wasDeleted) return undefined;

  const blankState = { ...emptyState(view.state.id), createdAt: modifiedAt, updatedAt: modifiedAt };
  const state = view.state.cursor > 0 ? view.state : blankState;
  const session: Session = { ...describeSession(state), status: "stopped" };
  const known = { needs_worker: false, ledger: state.ledger.entries };

  if (error instanceof Refusal) {
    return { ...known, log: stamp, session: { ...session, problem: error.message } };
  }

  // A fault of the system may pass. With no stamp, the log is tried again the next time.
  const problem = `Cannot read ${view.log.path}: ${messageOf(error)}`;
  return { ...known, log: "", session: { ...session, problem } };
}
