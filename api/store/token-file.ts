// A file that holds one token as plain text.
import { randomBytes, randomUUID } from "node:crypto";
import { linkSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { errnoOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, storageError, syncPath } from "./durable.ts";

const INVISIBLE_CHARACTERS = /\p{Cf}/gu;
const COMMENT_LINE = /^#(\s|$)/;
const QUOTED = /^["'“‘](.+)["'”’]$/;

/** Returns a new random token. */
export function generateToken(): string {
  return `chi_${randomBytes(32).toString("hex")}`;
}

/** Writes a new token unless the file is there. Processes that race for it agree on one token. */
export function createTokenFile(path: string): void {
  const tempPath = `${path}.${randomUUID()}.new`;
  replaceFile(tempPath, `${generateToken()}\n`);

  try {
    // Unlike a rename, a link never replaces a file, and it too appears whole or not at all.
    linkSync(tempPath, path);
    syncPath(dirname(path));
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw storageError(error);
  } finally {
    rmSync(tempPath, { force: true });
  }
}

/**
 * Returns the token in a file's text, without the blank lines, comments, quotes or `Bearer` that
 * it was saved with. `path` names the file in a refusal.
 */
export function readTokenFile(text: string, path: string): string {
  const [line, secondLine] = text
    .replace(INVISIBLE_CHARACTERS, "")
    .split("\n")
    .map((each) => each.trim())
    .filter((each) => each !== "" && !COMMENT_LINE.test(each));
  if (line === undefined) throw createFormatError(path, "is empty");
  if (secondLine !== undefined) throw createFormatError(path, "has more than one line");

  const token = line.replace(QUOTED, "$1").replace(/^Bearer\s+/i, "");
  if (!/^[!-~]+$/.test(token)) {
    throw createFormatError(path, "has a space or a character that an HTTP header cannot carry");
  }
  return token;
}

function createFormatError(path: string, problem: string): Refusal {
  const advice = "It should hold one token, on a line of its own.";
  return new Refusal("bad_config", `${path} ${problem}. ${advice}`);
}
