import { randomUUID } from "node:crypto";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/**
 * Creates a random id such as `t_9b1f4c27a6d03e58`. The prefix says what kind of thing it names.
 */
export function newId(prefix: string): string {
  const uuid = randomUUID();
  return `${prefix}_${uuid.slice(0, 8)}${uuid.slice(-8)}`;
}

/** Whether a text is a UUID in lower case, as the ids of sessions and schedules are. */
export function isUuid(text: string): boolean {
  return UUID.test(text);
}

/** Formats the first 32 hex digits of a hash as a version 4 UUID. */
export function uuidFrom(hex: string): string {
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
