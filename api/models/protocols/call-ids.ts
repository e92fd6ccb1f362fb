import { createHash, randomInt } from "node:crypto";

// Nine letters or digits is the one form that every host and template takes.
const LENGTH = 9;
const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

export function newCallId(): string {
  return Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

/** An id from anywhere, such as an imported session, in that form. The same id always gives the same result. */
export function portableId(id: string): string {
  if (/^[a-zA-Z0-9]{9}$/.test(id)) return id;
  const digest = createHash("sha256").update(id).digest().subarray(0, LENGTH);
  return Array.from(digest, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
}

/** A model may call any name at all, and hosts refuse most of them in a history. */
export function portableName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
}
