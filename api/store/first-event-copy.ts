// A session's first event says what confines it. A copy beside the log lets a repair put that
// event back, where it would otherwise have to let the session run unconfined.
import { join } from "node:path";
import { parseJson } from "../base/json.ts";
import type { EventDraft } from "../contract/events.ts";
import { readIfPresent, replaceFile } from "./durable.ts";
import { numberEvent } from "./log-writer.ts";

function getCopyPath(sessionDir: string): string {
  return join(sessionDir, "created.json");
}

/** For a session that is being created, whose folder is then synced as a whole. */
export function saveFirstEventCopy(sessionDir: string, event: EventDraft<"session.created">): void {
  const numbered = numberEvent(event, 1, new Date().toISOString());
  replaceFile(getCopyPath(sessionDir), JSON.stringify(numbered), { sync: false });
}

/** Returns the copy unchecked, or undefined if there is none or it is not JSON. */
export function readFirstEventCopy(sessionDir: string): unknown {
  const text = readIfPresent(getCopyPath(sessionDir));
  return text === undefined ? undefined : parseJson(text);
}
