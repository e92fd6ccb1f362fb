import { createHash, randomInt } from "node:crypto";

// Nine letters or digits is the one form of id that every host and template takes.
const ID_LENGTH = 9;
const PORTABLE_ID = /^[a-zA-Z0-9]{9}$/;
const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const MAX_NAME_LENGTH = 64;

/** Returns a random id for a tool call, in the form that every host takes. */
export function newCallId(): string {
  return Array.from({ length: ID_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

/** Maps any id, such as an imported one, to that form. The same id always gives the same result. */
export function toPortableId(id: string): string {
  if (PORTABLE_ID.test(id)) return id;

  const digest = createHash("sha256").update(id).digest().subarray(0, ID_LENGTH);
  return Array.from(digest, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
}

/** Maps a tool's name to one that hosts accept in a history. A model may call any name at all. */
export function toPortableName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, MAX_NAME_LENGTH) || "_";
}
