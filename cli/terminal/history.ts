// What was typed in the terminal, kept as one JSON string a line. Terminals only append, so they
// can share the file. A full one is renamed to `NAME.1`, in place of the one before.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";

const MAX_FILE_BYTES = 1024 * 1024;

/** Returns the messages of both files, oldest first. */
export function readHistory(path: string): string[] {
  return [`${path}.1`, path]
    .filter((file) => existsSync(file))
    .flatMap((file) => readFileSync(file, "utf8").split("\n"))
    .map(parseLine)
    .filter((text) => text !== "");
}

/** Adds a message, in a file that only its owner can read. */
export function appendHistory(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });

  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size > MAX_FILE_BYTES) renameSync(path, `${path}.1`);

  appendFileSync(path, `${JSON.stringify(text)}\n`, { mode: 0o600 });
}

function parseLine(line: string): string {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === "string" ? value : "";
  } catch {
    // An empty line, or one that a crash or a full disk cut short.
    return "";
  }
}
