import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../contract/refusal.ts";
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

const summaryPath = (sessionDir: string): string => join(sessionDir, "summary.json");

/** Changes whenever the log does; undefined when there is no log. */
export function logStamp(sessionDir: string): string | undefined {
  const stat = statSync(logPath(sessionDir), { throwIfNoEntry: false });
  return stat && `${stat.size}@${stat.mtimeMs}`;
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

function savedSummary(id: string, sessionDir: string): Summary | undefined {
  try {
    const summary = JSON.parse(readIfPresent(summaryPath(sessionDir)) ?? "null");
    return summary?.session?.id === id && typeof summary.session.updated_at === "string" ? summary : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A session's summary, or undefined if it is gone. A damaged session is listed, with its `problem`. */
export function loadSummary(id: string, sessionDir: string, known?: SessionView): Summary | undefined {
  const stamp = logStamp(sessionDir);
  if (!stamp) return undefined;
  const saved = known ? undefined : savedSummary(id, sessionDir);
  if (saved?.log === stamp) return saved;
  const view = known?.log.isCurrent() ? known : new SessionView(id, sessionDir);
  try {
    const summary = summarize(view.refresh(), stamp);
    if (!known) saveSummary(sessionDir, summary);
    return summary;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "not_found") return undefined;
    const at = statSync(sessionDir).mtime.toISOString();
    const readable = view.state.cursor > 0 ? view.state : { ...emptyState(id), createdAt: at, updatedAt: at };
    const session: Session = { ...describeSession(readable), status: "stopped", problem: error.message };
    return { log: stamp, needs_worker: false, session };
  }
}
