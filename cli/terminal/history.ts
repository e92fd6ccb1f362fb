import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";

const MOST_BYTES = 1024 * 1024;

// One JSON string a line. A full file becomes the older of two, so terminals can share it by only appending.

export function readHistory(path: string): string[] {
  const text = [`${path}.1`, path]
    .map((file) => (existsSync(file) ? readFileSync(file, "utf8") : ""))
    .join("\n");
  return text.split("\n").flatMap((line) => {
    try {
      const entry: unknown = line && JSON.parse(line);
      return typeof entry === "string" && entry ? [entry] : [];
    } catch {
      // A line that a crash or a full disk cut short.
      return [];
    }
  });
}

export function appendHistory(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES)
    renameSync(path, `${path}.1`);
  appendFileSync(path, `${JSON.stringify(text)}\n`, { mode: 0o600 });
}
