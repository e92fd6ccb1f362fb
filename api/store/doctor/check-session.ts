import { existsSync, linkSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Draft, LOG_FORMAT } from "../../contract/events.ts";
import { messageOf, Refusal } from "../../contract/refusal.ts";
import { emptyConversation, foldConversation } from "../../session/conversation.ts";
import { blobFolder, blobPath } from "../blobs.ts";
import { readIfPresent, storageError, syncPath } from "../durable.ts";
import { OwnerLock } from "../owner.ts";
import { logPath, SessionView } from "../session-view.ts";
import { type Store, writeNewLog } from "../store.ts";
import { summaryPath } from "../summary.ts";
import { blobsNamedBy, checkBlobs, withoutLostBlobs } from "./check-blobs.ts";
import { misfitField } from "./event-shape.ts";
import type { Finding, Problem } from "./finding.ts";
import { mendHistory } from "./mend-history.ts";
import { GAP, type Salvaged, salvage } from "./salvage.ts";

/** Reads the log as a worker would, and more strictly. Returns the blobs that it names. */
function readLog(id: string, dir: string): Set<string> {
  const conversation = emptyConversation();
  const named = new Set<string>();
  new SessionView(id, dir).refresh(undefined, (event) => {
    const field = misfitField(event);
    if (field) throw new Error(`${field} is missing or wrong`);
    foldConversation(conversation, event);
    for (const blob of blobsNamedBy(event)) named.add(blob);
  });
  return named;
}

function problemsOf(session_id: string, dir: string): Problem[] {
  const path = logPath(dir);
  const problems: Problem[] = [];
  let named = new Set<string>();
  try {
    named = readLog(session_id, dir);
  } catch (error) {
    if (!(error instanceof Refusal && (error.code === "damaged" || error.code === "newer_format")))
      throw error;
    // The sentence that sends the user here is of no use here.
    problems.push({
      code: error.code,
      path,
      session_id,
      detail: error.message.replace(/ `chi doctor.*/, ""),
    });
  }
  // After the log, so that a blob which a running turn has just named is there.
  const { sound, changed } = checkBlobs(dir);
  for (const id of new Set([...changed, ...named])) {
    if (sound.has(id)) continue;
    const blob = join(blobFolder(dir), id);
    const detail = `${blob}, an image or a long output, ${changed.includes(id) ? "has changed" : "is missing"}.`;
    problems.push({ code: "blob", path: blob, session_id, detail });
  }
  return problems;
}

/** The first event or, where that is lost, one with the folder that the system prompt or the summary names. */
function firstEvent(session_id: string, dir: string, home: string): Draft<"session.created"> {
  let folder = readIfPresent(summaryPath(dir))?.match(/"dir":"(\/[^"\\]*)"/)?.[1];
  for (const event of salvage(logPath(dir))) {
    if (event !== GAP && event.type === "session.created") return event;
    if (event !== GAP && event.type === "context.prepared")
      folder ??= event.system.match(/^Folder: (\/.*)$/m)?.[1];
  }
  return {
    type: "session.created",
    format: LOG_FORMAT,
    session_id,
    dir: folder ?? home,
    setup: {},
  };
}

/** The caller holds the lock. A crash at any point leaves the old log or the new one. Returns the backup's path. */
function rewrite(id: string, dir: string, home: string): string {
  const path = logPath(dir);
  const suffix = `.damaged-${Date.now()}`;
  const { sound, changed } = checkBlobs(dir);
  function* events(): Generator<Salvaged> {
    for (const event of salvage(path)) yield event === GAP ? event : withoutLostBlobs(event, sound);
  }
  const draft = `${path}${suffix}.tmp`;
  try {
    writeNewLog(draft, mendHistory(firstEvent(id, dir, home), events()));
    linkSync(path, path + suffix);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  for (const blob of changed) {
    renameSync(blobPath(dir, blob), join(dir, blob + suffix));
    rmSync(`${blobPath(dir, blob)}.json`, { force: true });
  }
  syncPath(dir);
  return path + suffix;
}

function examine(store: Store, id: string, repair: boolean, home: string): Finding[] {
  const dir = store.dirOf(id);
  const problems = problemsOf(id, dir);
  if (problems.some(({ code }) => code === "newer_format"))
    return problems.map((p) => ({ ...p, status: "manual" }));
  if (!repair || problems.length === 0)
    return problems.map((p) => ({ ...p, status: "repairable" }));
  const lock = OwnerLock.take(dir);
  if (!lock) {
    const held = `A worker holds the session: run \`chi sessions stop ${id}\`, then repair again.`;
    return problems.map((p) => ({ ...p, status: "manual", detail: `${p.detail} ${held}` }));
  }
  try {
    const backup = rewrite(id, dir, home);
    store.journal.record(id);
    return problems.map((p) => ({ ...p, status: "repaired", backup }));
  } finally {
    lock.drop();
  }
}

/** Checks one session's log and blobs. `home` is the folder for a session that has lost all word of its own. */
export function checkSession(store: Store, id: string, repair: boolean, home: string): Finding[] {
  try {
    return examine(store, id, repair, home);
  } catch (error) {
    // Deleted meanwhile.
    if (!store.has(id)) return [];
    const path = logPath(store.dirOf(id));
    const detail = existsSync(path)
      ? `Cannot ${repair ? "repair" : "check"} ${path}: ${messageOf(storageError(error))}`
      : `${path} is missing. Put it back, or run \`chi sessions delete ${id}\`.`;
    return [{ code: "unreadable", path, session_id: id, detail, status: "manual" }];
  }
}
