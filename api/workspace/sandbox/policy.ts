// What a sandboxed session may read, write and reach. The sandbox's mounts are made from a policy,
// and code that acts for the model outside the sandbox asks the same policy first.
import { join, relative } from "node:path";
import { isWithin } from "../folder.ts";
import type { AllowedHosts } from "./allowed-hosts.ts";

export type SandboxMode = "workspace" | "read_only";
export type Access = "write" | "read" | "none";

/** Holds for `path` and all that is under it, unless a rule for a deeper path says otherwise. */
export interface PathRule {
  /** Absolute, with its links resolved. */
  path: string;
  access: Access;
}

/** A rule as the sandbox's mounts follow it. */
export interface Mount extends PathRule {
  /** What commands see at `path`, when that is not the machine's own file or folder. */
  source?: string;
}

/** The folders, on the machine, that commands see as their home folder and as /tmp. */
export interface PrivateFolders {
  home: string;
  tmp: string;
}

export interface PolicyParts {
  mode: SandboxMode;
  /** The session's folder. */
  dir: string;
  /** The real path of the user's home folder. */
  home: string;
  privateFolders: PrivateFolders;
  /** Of two for one path, the later wins. */
  mounts: readonly Mount[];
  hosts: AllowedHosts;
}

export class SandboxPolicy {
  readonly mode: SandboxMode;
  readonly dir: string;
  readonly home: string;
  readonly privateFolders: PrivateFolders;
  /** One for each path, with a folder before what is in it. */
  readonly mounts: readonly Mount[];
  readonly hosts: AllowedHosts;

  constructor(parts: PolicyParts) {
    this.mode = parts.mode;
    this.dir = parts.dir;
    this.home = parts.home;
    this.privateFolders = parts.privateFolders;
    this.hosts = parts.hosts;

    const byPath = new Map(parts.mounts.map((mount) => [mount.path, mount]));
    this.mounts = [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
  }

  /** The machine's paths that may be changed. */
  get writable(): string[] {
    return this.mounts.filter((mount) => getAccess(mount) === "write").map(({ path }) => path);
  }

  /** `realPath` must have its links resolved, or the answer means nothing. */
  mayRead(realPath: string): boolean {
    return getAccess(this.findMount(realPath)) !== "none";
  }

  /** As `mayRead`. Nothing in a `.git` may be written, however deep in the folder it is. */
  mayWrite(realPath: string): boolean {
    const mount = this.findMount(realPath);
    if (!mount || getAccess(mount) !== "write") return false;

    const names = relative(mount.path, realPath).toLowerCase().split("/");
    return !names.includes(".git");
  }

  /** Where on the machine a path in the sandbox's own /tmp is. Other paths are unchanged. */
  toHostPath(path: string): string {
    if (this.findMount(path)?.source !== this.privateFolders.tmp) return path;
    return join(this.privateFolders.tmp, relative("/tmp", path));
  }

  /** The reverse of `toHostPath`. */
  toSandboxPath(path: string): string {
    if (!isWithin(path, this.privateFolders.tmp)) return path;
    return join("/tmp", relative(this.privateFolders.tmp, path));
  }

  /** The mount that decides what commands see at a path. */
  private findMount(path: string): Mount | undefined {
    return this.mounts.findLast((mount) => isWithin(path, mount.path));
  }
}

/** The access to the machine's own files under a mount. A stand-in hides them. */
function getAccess(mount: Mount | undefined): Access {
  return mount && mount.source === undefined ? mount.access : "none";
}
