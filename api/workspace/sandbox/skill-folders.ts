// The user's own skills have scripts and references that a sandboxed session must reach too.
import { lstatSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { errnoOf } from "../../base/errors.ts";

/** Where skills are, below a project's folder or the home folder. The first wins a name. */
export const SKILL_FOLDERS = [".agents/skills", ".claude/skills"];

const MAX_LINKS = 40;

/** Returns the home folder's skill folders, and the skills that are linked into them. */
export function listHomeSkillFolders(home: string): string[] {
  return SKILL_FOLDERS.flatMap((name) => {
    const folder = join(home, name);
    try {
      const links = readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isSymbolicLink())
        .map((entry) => join(folder, entry.name));
      return [folder, ...links.filter(isSkill)];
    } catch (error) {
      // What cannot be listed holds no skill that the model is told of.
      if (errnoOf(error)) return [];
      throw error;
    }
  });
}

function isSkill(folder: string): boolean {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return false;
  return readdirSync(folder).some((name) => name.toLowerCase() === "skill.md");
}

/**
 * Whether the way to an absolute path, through all of its links, enters a place that `isWritable`.
 * A sandbox could then make that path lead anywhere.
 */
export function passesThrough(path: string, isWritable: (realPath: string) => boolean): boolean {
  const names = path.split("/");
  let folder = "/";
  let links = 0;

  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = resolve(folder, name);
    if (isWritable(next) || links > MAX_LINKS) return true;

    if (!lstatSync(next, { throwIfNoEntry: false })?.isSymbolicLink()) {
      folder = next;
      continue;
    }

    const target = readlinkSync(next);
    if (isAbsolute(target)) folder = "/";
    names.unshift(...target.split("/"));
    links++;
  }
  return false;
}
