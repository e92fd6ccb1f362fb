// Where skills and command files are on the disk.
import { join } from "node:path";
import { SKILL_FOLDERS } from "../../workspace/sandbox/skill-folders.ts";
import {
  findNamed,
  findRealPath,
  getKind,
  listEnclosingFolders,
  listNames,
} from "../project/folders.ts";
import { type Origin, type SetupReader, USER } from "../project/setup-reader.ts";

const COMMAND_FOLDER = ".claude/commands";
const MAX_DEPTH = 4;
/** For each folder of skills or commands, which may be a link to a huge tree. */
const MAX_PATHS = 2000;

export interface FoundFile {
  kind: "skill" | "command";
  path: string;
  /** The names of the folders that lead to it, and for a command also the file's own. */
  names: string[];
  origin: Origin;
}

/**
 * Returns the files in the order in which they win a name: the nearest folder's first and the
 * user's last, and in each place skills before commands.
 */
export function findFiles(reader: SetupReader): FoundFile[] {
  const home = findRealPath(reader.context.config.paths.home);

  const places = listEnclosingFolders(reader.context)
    .filter(({ path }) => path !== home)
    .map(({ path, root }): [string, Origin] => [path, { kind: "project", root }])
    .reverse();
  if (home !== undefined && reader.usesHome) places.push([home, USER]);

  return places.flatMap(([folder, origin]) => [
    ...SKILL_FOLDERS.flatMap((name) => search(reader, "skill", join(folder, name), origin)),
    ...search(reader, "command", join(folder, COMMAND_FOLDER), origin),
  ]);
}

function search(
  reader: SetupReader,
  kind: FoundFile["kind"],
  top: string,
  origin: Origin,
): FoundFile[] {
  const found: FoundFile[] = [];
  const visited = new Set<string | undefined>();
  const queue = [{ path: top, names: [] as string[] }];

  for (const { path, names } of queue) {
    if (getKind(path) !== "folder") {
      const isCommand = kind === "command" && /\.md$/i.test(path);
      if (isCommand) found.push({ kind, path, names, origin });
      continue;
    }

    const realPath = findRealPath(path);
    if (visited.has(realPath) || !reader.maySee(path, origin)) continue;
    visited.add(realPath);

    const children = listNames(path);
    const skill = kind === "skill" && names.length > 0 && findNamed(path, children, "SKILL.md");
    if (skill) found.push({ kind, path: skill, names, origin });
    if (skill || names.length === MAX_DEPTH) continue;

    const wanted = children.filter((name) => !name.startsWith(".") && name !== "node_modules");
    const room = MAX_PATHS - queue.length;
    if (wanted.length > room) {
      reader.notePassedOver({ kind, path, detail: `only ${MAX_PATHS} names in ${top} are tried` });
    }
    for (const name of wanted.slice(0, room)) {
      queue.push({ path: join(path, name), names: [...names, name] });
    }
  }
  return found;
}
