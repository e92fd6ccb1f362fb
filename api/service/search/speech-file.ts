// A session's speech as one text file, for ripgrep to search. Most of a log is not speech.
// A search writes it, so no turn pays for it. It is a cache, named for the log it was made from.
import { randomUUID } from "node:crypto";
import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errnoOf } from "../../base/errors.ts";
import type { Summary } from "../../store/summary.ts";
import { readSpeech } from "./speech.ts";

const PREFIX = "speech-";

export function getSpeechFileName({ log }: Summary): string {
  return `${PREFIX}${log}.txt`;
}

/** It is not synced, so a power cut may leave it empty. A whole one ends with a line feed. */
export function hasSpeechFile(sessionDir: string, name: string): boolean {
  return (statSync(`${sessionDir}/${name}`, { throwIfNoEntry: false })?.size ?? 0) > 0;
}

/** Replaces earlier ones. Returns false if it cannot, as on a full disk, which costs only speed. */
export function writeSpeechFile(sessionDir: string, name: string): boolean {
  const unfinished = join(sessionDir, `${PREFIX}${randomUUID()}.tmp`);

  try {
    const earlier = readdirSync(sessionDir).filter((each) => each.startsWith(PREFIX));
    for (const each of earlier) rmSync(join(sessionDir, each), { force: true });

    const texts = Array.from(readSpeech(sessionDir), ({ text }) => text);
    writeFileSync(unfinished, `${texts.join("\n")}\n`, { mode: 0o600 });
    renameSync(unfinished, join(sessionDir, name));
    return true;
  } catch (error) {
    if (errnoOf(error) === undefined) throw error;
    return false;
  }
}
