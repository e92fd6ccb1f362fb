// The list of skills in the system prompt. A body stays in its file until the model reads it.
import { dirname } from "node:path";
import type { Workspace } from "../../workspace/workspace.ts";
import { truncateMiddle } from "../context/truncate.ts";
import { type Skill, shorten } from "./load-skills.ts";

const BYTES_PER_WINDOW_TOKEN = 0.125;
const MIN_BYTES = 2000;
const MAX_BYTES = 12_000;
/** The lengths to which descriptions are cut, one after another, until all skills fit. */
const DESCRIPTION_LENGTHS = [1024, 600, 400, 250, 160, 100];
/** Room for the line that says where the rest are. */
const REST_BYTES = 400;

const INTRODUCTION =
  "Skills are instructions for particular tasks. When one fits your task, read its file first. " +
  "Paths in it start at its own folder.";

/** Lists the skills within a size that grows with the window, which is in tokens. */
export function formatSkillList(skills: Skill[], workspace: Workspace, window: number): string {
  const maxBytes = Math.min(Math.max(window * BYTES_PER_WINDOW_TOKEN, MIN_BYTES), MAX_BYTES);

  let lines: string[] = [];
  for (const length of DESCRIPTION_LENGTHS) {
    lines = skills.map(({ name, path, description }) => {
      return `- ${name} (${workspace.formatPath(path)}): ${shorten(description, length)}`;
    });
    if (countFitting(lines, maxBytes) === lines.length) return [INTRODUCTION, ...lines].join("\n");
  }

  const count = countFitting(lines, maxBytes - REST_BYTES);
  const rest = skills.slice(count);
  const folders = new Set(rest.map(({ path }) => workspace.formatPath(dirname(dirname(path)))));
  const where = truncateMiddle([...folders].join(", "), REST_BYTES - 100);

  const last = `${rest.length} more are in ${where}. Search their SKILL.md files for your task.`;
  return [INTRODUCTION, ...lines.slice(0, count), last].join("\n");
}

function countFitting(lines: string[], maxBytes: number): number {
  let bytes = Buffer.byteLength(INTRODUCTION);

  const firstOver = lines.findIndex((line) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes > maxBytes;
  });
  return firstOver < 0 ? lines.length : firstOver;
}
