import { randomBytes, randomUUID } from "node:crypto";
import { linkSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { errnoOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, storageError, syncPath } from "./durable.ts";

export function newToken(): string {
  return `chi_${randomBytes(32).toString("hex")}`;
}

/** Writes a new token unless the file is there. A link appears whole or not at all, so racing processes agree. */
export function createTokenFile(path: string): void {
  const draft = `${path}.${randomUUID()}.new`;
  replaceFile(draft, `${newToken()}\n`);
  try {
    linkSync(draft, path);
    syncPath(dirname(path));
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw storageError(error);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The token in a file's text, without the blank lines, comments, quotes or `Bearer` that it was saved with. */
export function tokenIn(text: string, path: string): string {
  const mistake = (problem: string): Refusal =>
    new Refusal(
      "bad_config",
      `${path} ${problem}. It should hold one token, on a line of its own.`,
    );
  const lines = text
    .replace(/\p{Cf}/gu, "")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^#(\s|$)/.test(line));
  const [line, second] = lines;
  if (line === undefined) throw mistake("is empty");
  if (second !== undefined) throw mistake("has more than one line");
  const token = line.replace(/^["'“‘](.+)["'”’]$/, "$1").replace(/^Bearer\s+/i, "");
  if (!/^[!-~]+$/.test(token))
    throw mistake("has a space or a character that an HTTP header cannot carry");
  return token;
}
