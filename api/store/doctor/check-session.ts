import { existsSync, linkSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { EventDraft } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import { emptyConversation, foldConversation } from "../../session/conversation.ts";
import { blobFolder, blobPath } from "../blobs.ts";
import { readIfPresent, storageError, syncPath } from "../durable.ts";
import { readFirstEventCopy } from "../first-event-copy.ts";
import { writeNewLog } from "../log-writer.ts";
import { OwnerLock } from "../owner.ts";
import { logPath, SessionView } from "../session-view.ts";
import type { Store } from "../store.ts";
import { summaryPath } from "../summary.ts";
import { checkBlobs, listBlobIds, removeLostBlobs } from "./check-blobs.ts";
import type { Finding, Problem } from "./finding.ts";
import { mendHistory } from "./mend-history.ts";
import { findInvalidField, GAP, isLogRecord, type Salvaged, salvageEvents } from "./salvage.ts";

/**
 * Checks one session's log and blobs, and with `repair` mends them. `fallbackDir` becomes the
 * folder of a session whose log no longer says where it worked.
 */
export function checkSession(
  store: Store,
  id: string,
  repair: boolean,
  fallbackDir: string,
): Finding[] {
  try {
    const problems = findProblems(id, store.sessionDir(id));

    const needsUpgrade = problems.some(({ code }) => code === "newer_format");
    if (needsUpgrade) return problems.map((problem) => ({ ...problem, status: "manual" }));

    if (repair && problems.length > 0) return repairSession(store, id, problems, fallbackDir);
    return problems.map((problem) => ({ ...problem, status: "repairable" }));
  } catch (error) {
    const wasDeleted = !store.has(id);
    if (wasDeleted) return [];

    const path = logPath(store.sessionDir(id));
    const action = repair ? "repair" : "check";
    const detail = existsSync(path)
      ? `Cannot ${action} ${path}: ${messageOf(storageError(error))}`
      : `${path} is missing. Put it back, or run \`chi sessions delete ${id}\`.`;
    return [{ code: "unreadable", path, session_id: id, detail, status: "manual" }];
  }
}

function findProblems(id: string, dir: string): Problem[] {
  const problems: Problem[] = [];

  let namedBlobs = new Set<string>();
  try {
    namedBlobs = readLogStrictly(id, dir);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code !== "damaged" && error.code !== "newer_format") throw error;

    // The sentence that sends the user here is of no use here.
    const detail = error.message.replace(/ `chi doctor.*/, "");
    problems.push({ code: error.code, path: logPath(dir), session_id: id, detail });
  }

  // After the log, so that a blob which a running turn has just named is there.
  const { intact, changed } = checkBlobs(dir);
  for (const blob of new Set([...changed, ...namedBlobs])) {
    if (intact.has(blob)) continue;

    const path = join(blobFolder(dir), blob);
    const fault = changed.includes(blob) ? "has changed" : "is missing";
    const detail = `${path}, an image or a long output, ${fault}.`;
    problems.push({ code: "blob", path, session_id: id, detail });
  }
  return problems;
}

/** Reads the log as a worker would, and checks each event's fields. Returns the blobs that it names. */
function readLogStrictly(id: string, dir: string): Set<string> {
  const conversation = emptyConversation();
  const namedBlobs = new Set<string>();

  new SessionView(id, dir).refresh(undefined, (event) => {
    const field = findInvalidField(event);
    if (field) throw new Error(`${field} is missing or wrong`);

    foldConversation(conversation, event);
    for (const blob of listBlobIds(event)) namedBlobs.add(blob);
  });
  return namedBlobs;
}

function repairSession(
  store: Store,
  id: string,
  problems: Problem[],
  fallbackDir: string,
): Finding[] {
  const lock = OwnerLock.take(store.sessionDir(id));
  if (!lock) {
    const advice = `A worker holds the session: run \`chi sessions stop ${id}\`, then repair again.`;
    return problems.map((problem) => ({
      ...problem,
      status: "manual",
      detail: `${problem.detail} ${advice}`,
    }));
  }

  try {
    const backup = rewriteLog(id, store.sessionDir(id), fallbackDir);
    store.journal.record(id);
    return problems.map((problem) => ({ ...problem, status: "repaired", backup }));
  } finally {
    lock.drop();
  }
}

/** A crash at any point leaves the old log or the new one. Returns the path of the backup. */
function rewriteLog(id: string, dir: string, fallbackDir: string): string {
  const path = logPath(dir);
  const backupSuffix = `.damaged-${Date.now()}`;
  const { intact, changed } = checkBlobs(dir);

  const tempPath = `${path}${backupSuffix}.tmp`;
  try {
    const created = recoverFirstEvent(id, dir, fallbackDir);
    writeNewLog(tempPath, mendHistory(created, salvageUsableEvents(path, intact)));
    syncPath(tempPath);
    linkSync(path, path + backupSuffix);
    renameSync(tempPath, path);
  } finally {
    rmSync(tempPath, { force: true });
  }

  for (const blob of changed) {
    renameSync(blobPath(dir, blob), join(dir, blob + backupSuffix));
    rmSync(`${blobPath(dir, blob)}.json`, { force: true });
  }

  syncPath(dir);
  return path + backupSuffix;
}

function* salvageUsableEvents(path: string, intactBlobs: Set<string>): Generator<Salvaged> {
  for (const event of salvageEvents(path)) {
    yield event === GAP ? event : removeLostBlobs(event, intactBlobs);
  }
}

/**
 * Returns the first event, from its copy if there is one. If it is lost, returns one with the
 * folder that the summary or the prompt names.
 */
function recoverFirstEvent(
  id: string,
  dir: string,
  fallbackDir: string,
): EventDraft<"session.created"> {
  const copy = readFirstEventCopy(dir);
  if (isLogRecord(copy) && copy.type === "session.created") return copy;

  let folder = readIfPresent(summaryPath(dir))?.match(/"dir":"(\/[^"\\]*)"/)?.[1];

  for (const event of salvageEvents(logPath(dir))) {
    if (event === GAP) continue;
    if (event.type === "session.created") return event;
    if (event.type === "context.prepared") folder ??= event.system.match(/^Folder: (\/.*)$/m)?.[1];
  }

  return {
    type: "session.created",
    format: 1,
    session_id: id,
    dir: folder ?? fallbackDir,
    setup: {},
  };
}
