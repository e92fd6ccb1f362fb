import { createHash } from "node:crypto";
import { createReadStream, readFileSync, statSync, unlinkSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { joinEnds, tailOf } from "../base/truncate.ts";
import { blobPath } from "../store/blobs.ts";
import type { RunningCommand } from "../workspace/processes/command.ts";
import { SPOOL_BYTES, TAIL_BYTES } from "../workspace/processes/output-spool.ts";
import { formatCutNote } from "./cut-output.ts";
import { plainText, Screen } from "./terminal-text.ts";
import type { ToolResult } from "./tool.ts";

/** A stream would take longer to set up than such a file takes to read. */
const SMALL_FILE_BYTES = 64 * 1024;

/**
 * Turns a command's output into at most `limit` characters, and removes its file. If
 * there is more to show, it becomes a blob without ever being in memory whole.
 */
export async function takeOutput(
  command: RunningCommand,
  sessionDir: string,
  limit: number,
): Promise<ToolResult> {
  const { outputFailure } = await command.done;
  if (outputFailure) return takeTail(command, limit);

  const { shortOutput } = command;
  const text = shortOutput === undefined ? undefined : plainText(shortOutput);
  if (text !== undefined && text.length <= limit) return { text };

  const path = command.keepOutputInFile();
  const { head, tail } = await renderEnds(path, limit);
  if (head.length <= limit) {
    unlinkSync(path);
    return { text: head };
  }

  const { outputId, size } = await moveToBlob(path, sessionDir);
  const note = describeBlob(blobPath(sessionDir, outputId), size);
  return { text: joinEnds(head, note, tail, limit), outputId };
}

/** When the output's file could not be written, its end is still in memory. */
async function takeTail(command: RunningCommand, limit: number): Promise<ToolResult> {
  await rm(command.keepOutputInFile(), { force: true });
  return { text: tailOf(plainText(command.tail(limit)), limit) };
}

/** Returns both ends of the output as a terminal shows it. A head within `limit` is all of it. */
async function renderEnds(path: string, limit: number): Promise<{ head: string; tail: string }> {
  let head = "";
  let tail = "";
  const keep = (text: string): void => {
    if (head.length <= limit) head += text;
    tail = tailOf(tail + text, limit);
  };

  const screen = new Screen();
  const isSmall = statSync(path).size <= SMALL_FILE_BYTES;
  const pieces = isSmall ? [readFileSync(path, "utf8")] : createReadStream(path, "utf8");
  for await (const text of pieces) keep(screen.write(text));
  keep(screen.end());

  return { head, tail };
}

async function moveToBlob(
  path: string,
  sessionDir: string,
): Promise<{ outputId: string; size: number }> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of createReadStream(path)) {
    hash.update(chunk);
    size += chunk.length;
  }

  const file = await open(path);
  await file.sync().finally(() => file.close());

  const outputId = hash.digest("hex");
  const blob = blobPath(sessionDir, outputId);
  await mkdir(dirname(blob), { recursive: true, mode: 0o700 });
  await rename(path, blob);
  return { outputId, size };
}

function describeBlob(blob: string, size: number): string {
  if (size <= SPOOL_BYTES + TAIL_BYTES) return formatCutNote(`${size} bytes`, blob);

  const kept = `The first ${SPOOL_BYTES} bytes and the last ${TAIL_BYTES}`;
  return `Cut here. ${kept} are in ${blob}; use read or grep on it.`;
}
