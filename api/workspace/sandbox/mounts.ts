// Turns a policy into bubblewrap's mounts, and prepares the places on disk that they need.
import {
  chmodSync,
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { ignoreMissing } from "../../base/errors.ts";
import { isWithin } from "../folder.ts";
import { unavailable } from "./bubblewrap.ts";
import { toRealPath } from "./create-policy.ts";
import type { Mount, SandboxPolicy } from "./policy.ts";
import { SYSTEM_FOLDERS } from "./system-files.ts";

/** Linux's flag for a descriptor that only names a file, which Node has no constant for. */
const O_PATH = 0o10000000;

/**
 * The mounts of one start. Another sandbox may be running in the same folder, and could swap a
 * path for a link once it has been checked. So the machine's files are mounted by descriptor.
 */
export class OpenMounts {
  /** For bubblewrap to inherit, in this order. */
  readonly fds: number[] = [];
  private readonly mounts: Mount[];
  private readonly fdIndexes = new Map<Mount, number>();

  /** `extra` are more mounts, for what was found on the disk at this start. */
  constructor(policy: SandboxPolicy, extra: readonly Mount[]) {
    this.mounts = planMounts(policy, extra);

    try {
      for (const mount of this.mounts) {
        if (!mount.source && mount.access !== "none") this.open(mount);
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Bubblewrap's arguments, when it inherits `fds` from the number `firstFd` on. */
  getArgs(firstFd: number): string[] {
    const mountArgs = this.mounts.flatMap((mount) => {
      const index = this.fdIndexes.get(mount);
      return toArgs(mount, index === undefined ? undefined : firstFd + index);
    });

    // A hidden folder is closed last, because a deeper mount may need its mount point made there.
    const hidden = this.mounts.filter(({ access, path }) => access === "none" && isFolder(path));
    const closingArgs = hidden.flatMap(({ path }) => ["--remount-ro", path]);

    return [...mountArgs, ...closingArgs, ...getSystemLinkArgs(this.mounts)];
  }

  close(): void {
    for (const fd of this.fds.splice(0)) closeSync(fd);
  }

  private open(mount: Mount): void {
    const fd = openSync(mount.path, O_PATH);
    this.fdIndexes.set(mount, this.fds.length);
    this.fds.push(fd);

    if (readlinkSync(`/proc/self/fd/${fd}`) !== mount.path) throw createLinkError(mount.path);
  }
}

/** Returns the mounts that change what the sandbox sees, each folder before what is in it. */
function planMounts(policy: SandboxPolicy, extra: readonly Mount[]): Mount[] {
  const wanted = [...policy.mounts, ...extra, ...hideSockets(policy)];
  const made: Mount[] = [];

  for (const mount of wanted.sort((a, b) => a.path.length - b.path.length)) {
    const parent = made.findLast(({ path }) => isWithin(mount.path, path));
    if (!isNeeded(mount, parent)) continue;

    checkIsNoLink(mount);
    if (parent?.source) clearMountPoint(mount, parent.path, parent.source);
    else if (parent?.access === "write" && mount.access !== "write") {
      made.push(...pinFolders(parent.path, dirname(mount.path)));
    }
    made.push(mount);
  }

  return made;
}

function isNeeded(mount: Mount, parent: Mount | undefined): boolean {
  if (mount.source) return true;
  if (!lstatSync(mount.path, { throwIfNoEntry: false })) return false;

  const inherited = parent && !parent.source ? parent.access : "none";
  return mount.access !== inherited;
}

/** A mount follows a link, and leaves the link itself free to be replaced. */
function checkIsNoLink({ path, source }: Mount): void {
  if (source || (existsSync(path) && toRealPath(path) === path)) return;
  throw createLinkError(path);
}

function createLinkError(path: string): Error {
  return unavailable(
    `The sandbox cannot protect ${path}, because it is reached through a symbolic link. ` +
      "Put the real file or folder there.",
  );
}

/**
 * Bubblewrap makes mount points in the private folders, where an earlier command may have left a
 * link that leads outside. Nothing runs in the sandbox yet, so it is safe to check and remove.
 */
function clearMountPoint(mount: Mount, parentPath: string, parentSource: string): void {
  const names = relative(parentPath, mount.path).split("/");
  const endsInFile = !isFolder(mount.source ?? mount.path);
  let path = parentSource;

  for (const [index, name] of names.entries()) {
    chmodSync(path, 0o700);
    path = join(path, name);

    const stats = lstatSync(path, { throwIfNoEntry: false });
    const mustBeFile = endsInFile && index === names.length - 1;
    if (stats?.isDirectory() && !mustBeFile) continue;

    if (stats) rmSync(path, { recursive: true });
    return;
  }
}

/** A mount point cannot be renamed. Renaming a folder above a protected path would free it. */
function pinFolders(top: string, folder: string): Mount[] {
  if (folder === top || !isWithin(folder, top)) return [];
  return [...pinFolders(top, dirname(folder)), { path: folder, access: "write" }];
}

/** A Unix socket can be connected to through any mount, even a read-only one with no network. */
function hideSockets(policy: SandboxPolicy): Mount[] {
  const listed = readFileSync("/proc/net/unix", "utf8").match(/(?<= )\/.*$/gm) ?? [];

  return [...new Set(listed)]
    .filter((path) => existsSync(path))
    .flatMap((path) => resolveSocket(path) ?? [])
    .filter((path) => policy.mayRead(path) && statSync(path, { throwIfNoEntry: false })?.isSocket())
    .map((path) => ({ path, access: "none" }));
}

/** It may have just gone, or lie in another mount namespace, which no sandbox is shown. */
function resolveSocket(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    return ignoreMissing(error);
  }
}

function toArgs({ path, access, source = path }: Mount, fd: number | undefined): string[] {
  if (access === "none") {
    return isFolder(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  }

  const option = access === "write" ? "--bind" : "--ro-bind";
  return fd === undefined ? [option, source, path] : [`${option}-fd`, String(fd), path];
}

/** On most systems /bin and /lib are links into /usr. */
function getSystemLinkArgs(made: Mount[]): string[] {
  const isFree = (path: string): boolean => !made.some((mount) => isWithin(path, mount.path));

  const links = SYSTEM_FOLDERS.filter(isFree)
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    .flatMap((path) => ["--symlink", readlinkSync(path), path]);

  const hasVarTmp = made.some(({ path }) => isWithin(path, "/var/tmp")) || !isFree("/var/tmp");
  return hasVarTmp ? links : [...links, "--symlink", "/tmp", "/var/tmp"];
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
