// What a new delegate session is made of.
import { createHash } from "node:crypto";
import type { Delegation } from "../../contract/delegates.ts";
import { uuidFrom } from "../../session/ids.ts";

export interface Job {
  task: string;
  model?: string;
  toolkit?: string;
  /** Absolute. */
  cwd: string;
}

/** The ids come from the call, so that a repeat of it after a crash finds the same child. */
export function delegationFor(parentId: string, call_id: string): Delegation {
  const hash = createHash("sha256").update(`${parentId}:${call_id}`).digest("hex");
  return { session_id: uuidFrom(hash), turn_id: `t_${hash.slice(-16)}`, call_id };
}
