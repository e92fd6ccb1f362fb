import { randomUUID } from "node:crypto";

/** A random id such as `t_9b1f4c27a6d03e58`; the letter says what it names. */
export function newId(letter: string): string {
  const uuid = randomUUID();
  return `${letter}_${uuid.slice(0, 8)}${uuid.slice(-8)}`;
}

/** The UUID that 32 hex digits of a hash stand for. */
export function uuidFrom(hex: string): string {
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
