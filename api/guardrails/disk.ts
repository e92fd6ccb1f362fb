import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import picomatch from "picomatch";
import { errnoOf } from "../base/errors.ts";
import { isKnown } from "./act.ts";

type Entry = "missing" | "folder" | "file" | "device" | { link: string };

/** Linux gives up on a path after as many links. */
const MAX_LINKS = 40;
const MAX_GLOB_MATCHES = 500;
const MAX_GLOB_FOLDERS = 200;
/** What stops chi from looking also stops the command, which runs as the same user. */
const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "ENAMETOOLONG"];

export function within(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === "/" || folder === "/")
  );
}

export function below(path: string, folder: string): boolean {
  return path !== folder && within(path, folder);
}

function child(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

function orOutOfReach<T>(look: () => T, otherwise: T): T {
  try {
    return look();
  } catch (error) {
    if (OUT_OF_REACH.includes(errnoOf(error) ?? "")) return otherwise;
    throw error;
  }
}

function entryAt(path: string): Entry {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return "missing";
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) };
  if (stats.isDirectory()) return "folder";
  return stats.isFile() ? "file" : "device";
}

/** The file system as one judgement sees it. Each name is looked up once, and nothing is kept for the next. */
export class Disk {
  private readonly entries = new Map<string, Entry>([["/", "folder"]]);

  /** Resolves an absolute path as the kernel would, through dangling links and names that do not exist yet. */
  real(path: string): string {
    const pending = path.split("/").reverse();
    let current = "/";
    let links = 0;
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === "" || name === ".") continue;
      const next = name === ".." ? dirname(current) : child(current, name);
      const entry = this.entry(next, name === ".." ? undefined : current);
      if (typeof entry === "object" && links++ < MAX_LINKS) {
        if (entry.link.startsWith("/")) current = "/";
        pending.push(...entry.link.split("/").reverse());
      } else current = next;
    }
    return current;
  }

  /** Like `real`, but a link in the last place is the link itself, as it is for `rm`. */
  realName(path: string): string {
    const cut = path.lastIndexOf("/");
    const name = path.slice(cut + 1);
    return ["", ".", ".."].includes(name)
      ? this.real(path)
      : child(this.real(path.slice(0, cut)), name);
  }

  kind(real: string): Exclude<Entry, object> {
    const entry = this.entry(real);
    return typeof entry === "object" ? "file" : entry;
  }

  /** Notes a link that the command being judged would make before its later parts run. */
  foresee(path: string, link: string): void {
    const name = this.realName(path);
    for (let up = dirname(name); this.entry(up) === "missing"; up = dirname(up))
      this.entries.set(up, "folder");
    this.entries.set(name, { link });
  }

  /** Drops all that was looked up or foreseen. */
  forget(): void {
    this.entries.clear();
    this.entries.set("/", "folder");
  }

  /** The first few hundred paths that an absolute shell pattern matches now. */
  glob(pattern: string): string[] {
    let found = [""];
    for (const segment of pattern.split("/").slice(1)) {
      if (!/[*?[(]/.test(segment)) {
        found = found.map((folder) => `${folder}/${segment}`);
        continue;
      }
      const matches = picomatch(segment, { nobrace: true, nonegate: true, posix: true });
      found = found
        .slice(0, MAX_GLOB_FOLDERS)
        .flatMap((folder) =>
          this.names(this.real(folder))
            .filter((name) => matches(name))
            .map((name) => `${folder}/${name}`),
        )
        .slice(0, MAX_GLOB_MATCHES);
    }
    return found;
  }

  /** A regular file's text, trimmed. Anything else, such as a pipe that would block, is empty. */
  text(path: string): string {
    return this.entry(this.real(path)) === "file"
      ? orOutOfReach(() => readFileSync(path, "utf8").trim(), "")
      : "";
  }

  names(real: string): string[] {
    return this.entry(real) === "folder" ? orOutOfReach(() => readdirSync(real), []) : [];
  }

  private entry(path: string, parent?: string): Entry {
    let entry = this.entries.get(path);
    if (entry === undefined) {
      const possible =
        isKnown(path) && (parent === undefined || this.entries.get(parent) === "folder");
      entry = possible ? orOutOfReach(() => entryAt(path), "missing") : "missing";
      this.entries.set(path, entry);
    }
    return entry;
  }
}
