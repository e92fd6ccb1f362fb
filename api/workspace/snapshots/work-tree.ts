// The only way in which snapshots read or write the user's files.
//
// As in confined-files.ts, each folder is opened from the open folder above it and no link is
// followed, so a link that a task swaps in leads nowhere. That module takes names as text and works
// asynchronously. This one must take any bytes, and look at thousands of files in milliseconds.

import * as fs from "node:fs";
import { hasErrorCode } from "../../base/errors.ts";
import { foldCase, listParents, type RawPath, toRawPath, toText } from "./raw-path.ts";
import { type Entry, MODES } from "./snapshot.ts";

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
const DESCRIPTORS = "/proc/self/fd";
const HAS_PROC = process.platform === "linux" && fs.existsSync(DESCRIPTORS);

/** Always the same, so that a restore that is run again removes the draft of a killed one. */
const DRAFT_NAME = ".chi-restore.tmp";

/** As for git, nothing exists below a link, a file or a folder that may not be searched. */
const DEAD_ENDS = ["ENOENT", "ENOTDIR", "ELOOP", "EACCES", "ENAMETOOLONG"];

interface OpenFolder {
  name: RawPath;
  fd: number;
  /** Leads to the open folder, whatever has become of its path. */
  prefix: RawPath;
  /** Read only on a disk that ignores case. */
  names?: RawPath[];
}

export interface FileContent {
  bytes: Buffer;
  stats: fs.Stats;
}

/** Changes whenever the file does. */
export function getSignature({ ino, size, mtimeMs, ctimeMs }: fs.Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** The git mode of a file or a link, and undefined for anything else. */
export function getMode(stats: fs.Stats | undefined): string | undefined {
  if (stats?.isSymbolicLink()) return MODES.link;
  if (!stats?.isFile()) return undefined;
  return stats.mode & 0o100 ? MODES.executable : MODES.file;
}

/** Opens the work tree at a real path for the time that `work` takes. */
export async function withWorkTree<T>(
  root: string,
  work: (workTree: WorkTree) => T | Promise<T>,
): Promise<T> {
  const workTree = new WorkTree(root);
  try {
    return await work(workTree);
  } finally {
    workTree.close();
  }
}

/** Paths that come in sorted order are the fastest, because their folders stay open. */
export class WorkTree {
  /** Becomes true once a file has been seen to answer to a name in another case. */
  ignoresCase = false;
  private readonly top: OpenFolder;
  /** The folders that lead to the last path, below `top`. */
  private readonly open: OpenFolder[] = [];

  constructor(root: string) {
    this.top = openFolder(toRawPath(root), "");

    const reached = fs.realpathSync.native(toBuffer(this.top.prefix));
    if (reached === root) return;

    this.close();
    throw new Error(`${root} has been moved, or replaced by a link.`);
  }

  close(): void {
    this.closeBelow(0);
    fs.closeSync(this.top.fd);
  }

  /** What has exactly this name, in this case. A link is not followed. */
  stat(path: RawPath): fs.Stats | undefined {
    const found = this.find(path);
    return found?.path === path ? found.stats : undefined;
  }

  /** What the path leads to, and how the disk spells it. */
  find(path: RawPath): { path: RawPath; stats: fs.Stats } | undefined {
    const { folder, name } = this.enter(path);
    const stats = folder && statIn(folder, name);
    if (!folder || !stats) return undefined;

    const names = [...this.open.map((each) => each.name), this.spell(folder, name, stats)];
    return { path: names.join("/"), stats };
  }

  /** The path with as much of it as exists spelled as on the disk. */
  respell(path: RawPath): RawPath {
    for (const start of [path, ...listParents(path).reverse()]) {
      const found = this.find(start);
      if (found) return found.path + path.slice(start.length);
    }
    return path;
  }

  /** When a name was last added to or removed from each folder above a path, innermost first. */
  listFolderTimes(path: RawPath): Array<{ folder: RawPath; time: number }> {
    const inner = listParents(path).flatMap((folder) => {
      const stats = this.stat(folder);
      return stats?.isDirectory() ? [{ folder: `${folder}/`, time: stats.ctimeMs }] : [];
    });
    return [{ folder: "", time: fs.fstatSync(this.top.fd).ctimeMs }, ...inner].reverse();
  }

  /** A file's bytes or a link's target. Undefined if it is neither, or may not be read. */
  read(path: RawPath): FileContent | undefined {
    const { folder, name } = this.enter(path);
    const stats = folder && statIn(folder, name);
    if (!folder || !stats) return undefined;

    try {
      const entry = pathIn(folder, name);
      if (stats.isSymbolicLink()) return { bytes: fs.readlinkSync(entry, "buffer"), stats };
      return stats.isFile() ? readRegularFile(entry) : undefined;
    } catch (error) {
      // EINVAL: the link has just been replaced by a file.
      if (hasErrorCode(error, ...DEAD_ENDS, "EINVAL")) return undefined;
      throw error;
    }
  }

  /** All that is not a folder, at or below a path. */
  listFiles(path: RawPath): RawPath[] {
    const stats = this.stat(path);
    if (!stats?.isDirectory()) return stats ? [path] : [];
    return this.listNames(path).flatMap((name) => this.listFiles(`${path}/${name}`));
  }

  /** Throws the system's error unless the nearest folder above a path may be written. */
  checkWritable(path: RawPath): void {
    this.enter(path);
    fs.accessSync(toBuffer((this.open.at(-1) ?? this.top).prefix), fs.constants.W_OK);
  }

  removeFile(path: RawPath): void {
    const { folder, name } = this.enter(path);
    if (!folder) return;

    fs.unlinkSync(pathIn(folder, name));
    folder.names = undefined;
  }

  /** Removes a folder if there is nothing in it. */
  removeEmptyFolder(path: RawPath): void {
    const { folder, name } = this.enter(path);
    if (!folder) return;

    try {
      fs.rmdirSync(pathIn(folder, name));
      folder.names = undefined;
    } catch (error) {
      if (!hasErrorCode(error, ...DEAD_ENDS, "ENOTEMPTY", "EEXIST", "EBUSY")) throw error;
    }
  }

  /** Removes what a killed `write` left beside a path. */
  removeDraft(path: RawPath): void {
    const { folder } = this.enter(path);
    if (folder && statIn(folder, DRAFT_NAME)) fs.unlinkSync(pathIn(folder, DRAFT_NAME));
  }

  /** Puts a file or a link in place in one step. It makes folders, and replaces empty ones. */
  write(path: RawPath, entry: Entry, bytes: Buffer): void {
    this.removeEmptyTree(path);

    const { folder, name } = this.enter(path, { create: true });
    if (!folder) throw new Error(`Something is in the way of ${toText(path)}.`);

    const draft = pathIn(folder, DRAFT_NAME);
    try {
      if (entry.mode === MODES.link) fs.symlinkSync(bytes, draft);
      else writeNewFile(draft, bytes, entry, statIn(folder, name));

      fs.renameSync(draft, pathIn(folder, name));
      folder.names = undefined;
    } finally {
      this.removeDraft(path);
    }
  }

  private removeEmptyTree(path: RawPath): void {
    if (!this.find(path)?.stats.isDirectory()) return;

    for (const name of this.listNames(path)) this.removeEmptyTree(`${path}/${name}`);
    this.removeEmptyFolder(path);
  }

  private listNames(path: RawPath): RawPath[] {
    const { folder } = this.enter(`${path}/-`);
    return folder ? fs.readdirSync(toBuffer(folder.prefix), "latin1") : [];
  }

  /** Opens the folders above a path. `folder` is undefined if one is missing, or is no folder. */
  private enter(path: RawPath, { create = false } = {}): { folder?: OpenFolder; name: RawPath } {
    const names = path.split("/");
    if (names.some((name) => /^(\.{0,2}|\.git)$/i.test(name))) return { name: "" };

    const name = names.pop() ?? "";
    const firstOther = names.findIndex((each, depth) => this.open[depth]?.name !== each);
    this.closeBelow(firstOther < 0 ? names.length : firstOther);

    for (const next of names.slice(this.open.length)) {
      if (!this.descend(next, create)) return { name };
    }
    return { folder: this.open.at(-1) ?? this.top, name };
  }

  private descend(name: RawPath, create: boolean): boolean {
    const parent = this.open.at(-1) ?? this.top;
    if (create && !statIn(parent, name)) {
      fs.mkdirSync(pathIn(parent, name));
      parent.names = undefined;
    }

    try {
      const folder = openFolder(`${parent.prefix}/${name}`, name);
      this.open.push(folder);
      folder.name = this.spell(parent, name, fs.fstatSync(folder.fd));
      return true;
    } catch (error) {
      if (hasErrorCode(error, ...DEAD_ENDS)) return false;
      throw error;
    }
  }

  private closeBelow(depth: number): void {
    for (const { fd } of this.open.splice(depth)) fs.closeSync(fd);
  }

  /** The disk's own spelling of a name that exists. */
  private spell(folder: OpenFolder, name: RawPath, stats: fs.Stats): RawPath {
    const text = toText(name);
    const otherCase = text === text.toUpperCase() ? text.toLowerCase() : text.toUpperCase();
    if (otherCase === text || statIn(folder, toRawPath(otherCase))?.ino !== stats.ino) return name;

    this.ignoresCase = true;
    folder.names ??= fs.readdirSync(toBuffer(folder.prefix), "latin1");
    if (folder.names.includes(name)) return name;
    return folder.names.find((each) => foldCase(each) === foldCase(name)) ?? name;
  }
}

function toBuffer(path: RawPath): Buffer {
  return Buffer.from(path, "latin1");
}

function pathIn({ prefix }: OpenFolder, name: RawPath): Buffer {
  return toBuffer(`${prefix}/${name}`);
}

function openFolder(path: RawPath, name: RawPath): OpenFolder {
  const fd = fs.openSync(toBuffer(path), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  return { name, fd, prefix: HAS_PROC ? `${DESCRIPTORS}/${fd}` : path };
}

function statIn(folder: OpenFolder, name: RawPath): fs.Stats | undefined {
  try {
    return fs.lstatSync(pathIn(folder, name), { throwIfNoEntry: false });
  } catch (error) {
    if (hasErrorCode(error, ...DEAD_ENDS)) return undefined;
    throw error;
  }
}

function readRegularFile(path: Buffer): FileContent | undefined {
  const fd = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    const stats = fs.fstatSync(fd);
    return stats.isFile() ? { bytes: fs.readFileSync(fd), stats } : undefined;
  } finally {
    fs.closeSync(fd);
  }
}

function writeNewFile(path: Buffer, bytes: Buffer, entry: Entry, replaced?: fs.Stats): void {
  const isExecutable = entry.mode === MODES.executable;
  const current = replaced?.isFile() ? replaced.mode & 0o777 : undefined;
  const permissions = current ?? entry.permissions;
  const byDefault = isExecutable ? 0o777 : 0o666;

  const fd = fs.openSync(path, "wx", permissions === undefined ? byDefault : 0o600);
  try {
    fs.writeFileSync(fd, bytes);
    if (permissions !== undefined) fs.fchmodSync(fd, setExecutable(permissions, isExecutable));
  } finally {
    fs.closeSync(fd);
  }
}

/** As `chmod +x` or `-x`: whoever may read the file gets the bit. */
function setExecutable(permissions: number, isExecutable: boolean): number {
  if (!isExecutable) return permissions & 0o666;
  return permissions & 0o100 ? permissions : permissions | ((permissions & 0o444) >> 2);
}
