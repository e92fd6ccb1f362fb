import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import picomatch from "picomatch";
import { hasErrorCode } from "../base/errors.ts";
import { isWithin } from "../workspace/folder.ts";
import { isKnown } from "./action.ts";

type Entry = "missing" | "folder" | "file" | "device" | { link: string };

/** Linux gives up on a path after as many links. */
const MAX_LINKS = 40;
const MAX_GLOB_MATCHES = 500;
const MAX_GLOB_FOLDERS = 200;
/** What stops chi from looking also stops the command, which runs as the same user. */
const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "ENAMETOOLONG"];
/** A link was replaced between two looks at it, so there is no link to follow. */
const NO_LONGER_A_LINK = "EINVAL";

/** Whether a resolved path lies below the folder, and is not the folder itself. */
export function isBelow(path: string, folder: string): boolean {
  return path !== folder && isWithin(path, folder);
}

function joinName(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

function readOrDefault<T>(look: () => T, otherwise: T): T {
  try {
    return look();
  } catch (error) {
    if (hasErrorCode(error, ...OUT_OF_REACH, NO_LONGER_A_LINK)) return otherwise;
    throw error;
  }
}

function readEntry(path: string): Entry {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return "missing";
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) };
  if (stats.isDirectory()) return "folder";
  return stats.isFile() ? "file" : "device";
}

/**
 * The file system as one judgement sees it. Each name is looked up once, and nothing is kept for
 * the next judgement.
 */
export class Disk {
  private readonly entries = new Map<string, Entry>([["/", "folder"]]);

  /**
   * Resolves an absolute path as the kernel would, also through dangling links and names that do
   * not exist yet.
   */
  real(path: string): string {
    const pending = path.split("/").reverse();
    let current = "/";
    let links = 0;

    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === "" || name === ".") continue;

      const next = name === ".." ? dirname(current) : joinName(current, name);
      const entry = this.entry(next, name === ".." ? undefined : current);
      if (typeof entry === "object" && links++ < MAX_LINKS) {
        if (entry.link.startsWith("/")) current = "/";
        pending.push(...entry.link.split("/").reverse());
      } else {
        current = next;
      }
    }
    return current;
  }

  /** Like `real`, but a link in the last place is the link itself, as it is for `rm`. */
  realEntry(path: string): string {
    const slash = path.lastIndexOf("/");
    const name = path.slice(slash + 1);
    if (["", ".", ".."].includes(name)) return this.real(path);

    return joinName(this.real(path.slice(0, slash)), name);
  }

  /** Returns what is at a resolved path. A link that could not be resolved counts as a file. */
  kind(real: string): Exclude<Entry, object> {
    const entry = this.entry(real);
    return typeof entry === "object" ? "file" : entry;
  }

  /** Whether a path leads to a folder, through any links. */
  isFolder(path: string): boolean {
    return this.kind(this.real(path)) === "folder";
  }

  /** Notes a link that the command being judged would make before its later parts run. */
  addPlannedLink(path: string, link: string): void {
    const name = this.realEntry(path);
    for (let up = dirname(name); this.entry(up) === "missing"; up = dirname(up)) {
      this.entries.set(up, "folder");
    }
    this.entries.set(name, { link });
  }

  /** Drops all that was looked up or planned. */
  reset(): void {
    this.entries.clear();
    this.entries.set("/", "folder");
  }

  /** Returns the first few hundred paths that an absolute shell pattern matches. */
  glob(pattern: string): string[] {
    let found = [""];

    for (const segment of pattern.split("/").slice(1)) {
      const isPattern = /[*?[(]/.test(segment);
      found = isPattern
        ? this.findMatches(found, segment)
        : found.map((dir) => `${dir}/${segment}`);
    }
    return found;
  }

  /** Returns a regular file's text, trimmed. A pipe, which would block, or the like is empty. */
  text(path: string): string {
    if (this.entry(this.real(path)) !== "file") return "";
    return readOrDefault(() => readFileSync(path, "utf8").trim(), "");
  }

  /** Returns the names in a folder, or none for anything else. */
  names(real: string): string[] {
    return this.entry(real) === "folder" ? readOrDefault(() => readdirSync(real), []) : [];
  }

  private findMatches(folders: string[], segment: string): string[] {
    const isMatch = picomatch(segment, { nobrace: true, nonegate: true, posix: true });

    const paths = folders.slice(0, MAX_GLOB_FOLDERS).flatMap((folder) => {
      const names = this.names(this.real(folder)).filter((name) => isMatch(name));
      return names.map((name) => `${folder}/${name}`);
    });
    return paths.slice(0, MAX_GLOB_MATCHES);
  }

  /** Given a `parent` that is no folder, it spares the system call. */
  private entry(path: string, parent?: string): Entry {
    const cached = this.entries.get(path);
    if (cached) return cached;

    const mayExist =
      isKnown(path) && (parent === undefined || this.entries.get(parent) === "folder");
    const entry = mayExist ? readOrDefault(() => readEntry(path), "missing") : "missing";
    this.entries.set(path, entry);
    return entry;
  }
}
