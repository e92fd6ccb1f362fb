import { randomUUID } from "node:crypto";

/** A random id such as `t_9b1f4c27a6d03e58`; the letter says what it names. */
export function newId(letter: string): string {
  const uuid = randomUUID();
  return `${letter}_${uuid.slice(0, 8)}${uuid.slice(-8)}`;
}
