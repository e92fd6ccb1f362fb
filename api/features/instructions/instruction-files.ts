// The files in which a project tells the agent how to work: AGENTS.md, and those of the config.
import { join, relative, resolve, sep } from "node:path";
import { fromHome } from "../../config/paths.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { isWithin } from "../../workspace/folder.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readProjectFile, readUserFile } from "../shared/project-file.ts";

const MAX_INSTRUCTION_BYTES = 64 * 1024;

/** Returns what the prompt says of each instruction file that exists. */
export async function readInstructions(session: LiveSession): Promise<string[]> {
  const reads = listInstructionFiles(session).map((path) => readInstructionFile(session, path));
  return (await Promise.all(reads)).filter((section) => section !== undefined);
}

/** Returns the paths to read, each once and the most general first. They need not exist. */
function listInstructionFiles({ config, workspace }: LiveSession): string[] {
  const { skip_agents_md, append_system_prompt } = config.latest();

  const folders = skip_agents_md ? [] : listFoldersFromRoot(workspace);
  const agentsFiles = folders.map((folder) => join(folder, "AGENTS.md"));

  const appended = Array.isArray(append_system_prompt) ? append_system_prompt : [];
  const appendedFiles = appended.map((file) =>
    resolve(workspace.dir, fromHome(file, config.paths)),
  );

  return [...new Set([...agentsFiles, ...appendedFiles])];
}

async function readInstructionFile(
  session: LiveSession,
  path: string,
): Promise<string | undefined> {
  const { workspace } = session;
  const project = workspace.findRepository()?.root ?? workspace.dir;

  // Only the config can name a file outside the project, and only the user writes the config.
  const file = isWithin(path, project)
    ? await readProjectFile(session, path, MAX_INSTRUCTION_BYTES)
    : await readUserFile(path, MAX_INSTRUCTION_BYTES);

  switch (file.kind) {
    case "missing":
      return undefined;
    case "text":
      return `Instructions from ${path}:\n\n${file.text.replaceAll("\r\n", "\n").trim()}`;
    case "too_large":
      return `${path} holds the project's instructions. It is long: read it in parts.`;
    case "refused": {
      const text = `${path} holds the project's instructions, but could not be read: ${file.reason}`;
      session.commit([{ type: "notice", code: "instructions_unread", level: "warn", text }]);
      return text;
    }
  }
}

/** From the repository's root down to the session's folder. Outside one, that folder alone. */
function listFoldersFromRoot(workspace: Workspace): string[] {
  const root = workspace.findRepository()?.root;
  if (root === undefined) return [workspace.dir];

  const names = relative(root, workspace.dir).split(sep).filter(Boolean);
  return [root, ...names.map((_, index) => join(root, ...names.slice(0, index + 1)))];
}
