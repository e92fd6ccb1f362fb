import { statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Task } from "../contract/tasks.ts";
import { readTail } from "./read-range.ts";

const TAIL_BYTES = 128 * 1024;

/** The file that holds a task's output. It is in this session's folder, even after an import. */
export function taskOutputPath(sessionDir: string, task: Task): string {
  return join(sessionDir, "tasks", `${basename(task.output_path, ".log")}.log`);
}

/** The end of what a task printed; empty if its file is gone. */
export function taskOutputEnd(sessionDir: string, task: Task): string {
  const path = taskOutputPath(sessionDir, task);
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  return size ? readTail(path, TAIL_BYTES) : "";
}
