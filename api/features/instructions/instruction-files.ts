// The files in which a project tells the agent how to work: AGENTS.md, and those of the config.
import { readFileSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { decodeText } from "../../base/text-file.ts";
import { fromHome } from "../../config/paths.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const MAX_INSTRUCTION_BYTES = 64 * 1024;

/** Returns the paths to read, each once and the most general first. They need not exist. */
export function listInstructionFiles({ config, workspace }: LiveSession): string[] {
  const { skip_agents_md, append_system_prompt } = config.latest();

  const folders = skip_agents_md ? [] : listFoldersFromRoot(workspace);
  const agentsFiles = folders.map((folder) => join(folder, "AGENTS.md"));

  const appended = Array.isArray(append_system_prompt) ? append_system_prompt : [];
  const appendedFiles = appended.map((file) =>
    resolve(workspace.dir, fromHome(file, config.paths)),
  );

  return [...new Set([...agentsFiles, ...appendedFiles])];
}

/** Returns what the prompt says of one file, or nothing if there is no such file. */
export function readInstructions(path: string): string | undefined {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (!stat?.isFile()) return undefined;

    if (stat.size > MAX_INSTRUCTION_BYTES) {
      return `${path} holds the project's instructions. It is long: read it in parts.`;
    }

    const text = decodeText(readFileSync(path)).replaceAll("\r\n", "\n").trim();
    return `Instructions from ${path}:\n\n${text}`;
  } catch (error) {
    return `${path} holds the project's instructions, but could not be read: ${messageOf(error)}`;
  }
}

/** From the repository's root down to the session's folder. Outside one, that folder alone. */
function listFoldersFromRoot(workspace: Workspace): string[] {
  const root = workspace.findRepository()?.root;
  if (root === undefined) return [workspace.dir];

  const names = relative(root, workspace.dir).split(sep).filter(Boolean);
  return [root, ...names.map((_, index) => join(root, ...names.slice(0, index + 1)))];
}
