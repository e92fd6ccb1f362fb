import { basename, relative, sep } from "node:path";
import type { ProjectResource } from "../../contract/project.ts";
import { TrustStore } from "../../store/trust-store.ts";
import { isWithin } from "../../workspace/folder.ts";
import { passesThrough } from "../../workspace/sandbox/skill-folders.ts";
import {
  type ProjectContext,
  type ProjectFile,
  readHomeFile,
  readProjectFile,
} from "../shared/project-file.ts";
import { findRealPath, identifyProject } from "./folders.ts";

/** A file of one of these names was written to be shown to an agent, wherever it is. */
const AGENT_FILE = /^(agents|claude|skill)\.md$/i;

/** Who put a file there: the user, or whoever wrote the project whose top is `root`. */
export type Origin = { kind: "user" } | { kind: "project"; root: string };

export const USER: Origin = { kind: "user" };

/** Reads the files of a set-up under the rules for their origin, and notes what became of each. */
export class SetupReader {
  readonly items: ProjectResource[] = [];
  /** The real paths outside a project that its files lead to, trusted or not. */
  readonly outsideFiles = new Set<string>();

  constructor(readonly context: ProjectContext) {}

  /** A confined token's session gets nothing from the user's home folder. */
  get usesHome(): boolean {
    return this.context.state.setup.token_limits === undefined;
  }

  /** Never throws. */
  read(path: string, origin: Origin, maxBytes: number): Promise<ProjectFile> {
    const actual = this.checkOrigin(path, origin);
    if (actual.kind === "user") return readHomeFile(this.context, path, maxBytes);

    return readProjectFile(this.context, path, maxBytes, (realPath) =>
      this.checkBounds(realPath, actual.root),
    );
  }

  /** A file of the user's is the project's if the session's sandbox could have changed it. */
  checkOrigin(path: string, origin: Origin): Origin {
    const { sandbox, dir } = this.context.workspace;
    if (origin.kind === "project" || !sandbox) return origin;

    const exists = findRealPath(path) !== undefined;
    const isExposed = !exists || passesThrough(path, (realPath) => sandbox.mayWrite(realPath));
    return isExposed ? { kind: "project", root: dir } : origin;
  }

  /** Whether the session may know that a path exists, or what names a folder holds. */
  maySee(path: string, origin: Origin): boolean {
    const { sandbox } = this.context.workspace;
    const realPath = findRealPath(path);
    if (realPath === undefined) return false;

    return !sandbox || this.checkOrigin(path, origin).kind === "user" || sandbox.mayRead(realPath);
  }

  /** Whether a person has trusted the session's project with what `key` stands for. */
  isTrusted(key: string): boolean {
    if (!this.usesHome) return false;

    const store = new TrustStore(this.context.config.paths.state);
    return store.list(identifyProject(this.context)).includes(key);
  }

  noteLoaded(item: Omit<ProjectResource, "status">): void {
    this.items.push({ ...item, status: "loaded" });
  }

  notePassedOver(item: Omit<ProjectResource, "status"> & { detail: string }): void {
    this.items.push({ ...item, status: "passed_over" });
  }

  private checkBounds(realPath: string, root: string): void {
    if (isWithin(realPath, root)) {
      // A remote's address may hold a password.
      const isInGitFolder = relative(root, realPath).toLowerCase().split(sep).includes(".git");
      if (isInGitFolder) throw new Error("it leads to one of git's own files");
      return;
    }
    if (AGENT_FILE.test(basename(realPath))) return;

    this.outsideFiles.add(realPath);
    if (!this.isTrusted(realPath)) {
      throw new Error("it leads outside the project, which needs a person's `chi trust`");
    }
  }
}
