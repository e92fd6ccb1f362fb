// A session must be stopped before it can be deleted, and stopping writes to its log. So a little
// of the disk is held in reserve, and given up block by block for the events that end work.

import { randomBytes } from "node:crypto";
import { appendFileSync, statfsSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import type { EventDraft, EventType } from "../contract/events.ts";
import { isDiskFull } from "./durable.ts";

const RESERVE_BYTES = 256 * 1024;
/** A larger batch waits for room, so that the reserve lasts for many sessions. */
const MAX_BATCH_BYTES = 16 * 1024;
const BLOCK_BYTES = 4096;

const ENDS_WORK: ReadonlySet<EventType> = new Set(["turn.ended", "task.ended", "session.stopped"]);

function measureReserve(stateDir: string): { path: string; size: number } {
  const path = join(stateDir, "reserve");
  return { path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 };
}

/** Makes the reserve whole, as far as there is room. */
export function fillReserve(stateDir: string): void {
  const { path, size } = measureReserve(stateDir);
  if (size >= RESERVE_BYTES) return;

  try {
    // Random, because a disk that compresses would keep no room for zeros.
    appendFileSync(path, randomBytes(RESERVE_BYTES - size), { mode: 0o600 });
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

/** Frees room for a batch of this size, if it is one that ends work. Returns whether it did. */
export function drawOnReserve(
  stateDir: string,
  batch: readonly EventDraft[],
  bytes: number,
): boolean {
  if (bytes > MAX_BATCH_BYTES || !batch.some(({ type }) => ENDS_WORK.has(type))) return false;

  const { path, size } = measureReserve(stateDir);
  if (size === 0) return false;

  truncateSync(path, Math.max(0, size - Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES));
  return true;
}

/** Whether the disk has too little room left for a log to be sure of its next batch. */
export function isOutOfRoom(stateDir: string): boolean {
  const { bavail, bsize } = statfsSync(stateDir);
  return bavail * bsize < RESERVE_BYTES;
}
