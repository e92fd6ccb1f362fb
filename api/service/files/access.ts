// Which of a session's files a caller may reach. The server can read everything, so a caller gets
// no more than the session's own model would get without asking.
import type { Stats } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { errnoOf, hasErrorCode } from "../../base/errors.ts";
import { type ProblemCode, Refusal } from "../../contract/refusal.ts";
import type { Guardrails } from "../../guardrails/guardrails.ts";
import { lazyGuardrails } from "../../guardrails/load.ts";
import type { Judgement } from "../../guardrails/types.ts";
import { withoutSecrets } from "../../models/secrets.ts";
import type { SessionState } from "../../session/state.ts";
import { listSecretFiles } from "../../store/secret-locations.ts";
import { PathChangedError, type PathJudge, resolveLinks } from "../../workspace/confined-files.ts";
import { checkFolder, isWithin } from "../../workspace/folder.ts";
import { createPolicy } from "../../workspace/sandbox/create-policy.ts";
import type { SandboxPolicy } from "../../workspace/sandbox/policy.ts";
import { isSecretFile } from "../../workspace/secret-files.ts";
import type { Api } from "../api.ts";

export type FileUse = "list" | "read" | "write";

/** The tool whose rules hold for each use. */
const TOOLS = { list: "glob", read: "read", write: "write" } as const;

/** With the spellings that a disk which ignores case, or Windows, takes for the same name. */
const GIT_FOLDER = /(^|\/)\.git[. ]*(\/|$)/i;

/** A path that a caller gave, and the judge of wherever it turns out to lead. */
export interface RequestedPath {
  path: string;
  judge: PathJudge;
}

export class FileAccess {
  private constructor(
    private readonly state: SessionState,
    private readonly guardrails: Guardrails,
    private readonly sandbox: SandboxPolicy | undefined,
    /** chi's own folders and files, with their links resolved. */
    private readonly chiPaths: string[],
  ) {}

  static open(api: Api, id: string): Promise<FileAccess> {
    return FileAccess.forState(api, api.store.view(id).state);
  }

  /** As `open`, for a session that need not exist. */
  static async forState({ store, config, env }: Api, state: SessionState): Promise<FileAccess> {
    const sessionDir = store.sessionDir(state.id);
    checkFolder(state.dir);

    const guardrails = await lazyGuardrails(config, withoutSecrets(env, config.get()))();
    const sandbox = createPolicy({ state, sessionDir, config: config.get(), env });

    const { paths } = config;
    const own = [
      paths.state,
      paths.gemState,
      paths.config,
      config.file,
      ...listSecretFiles(paths.state),
    ];
    return new FileAccess(state, guardrails, sandbox, await Promise.all(own.map(resolveLinks)));
  }

  get dir(): string {
    return this.state.dir;
  }

  /** Makes a caller's path absolute, and refuses it if its name alone is reason to. */
  async request(given: string, use: FileUse): Promise<RequestedPath> {
    if (given.includes("\0")) throw new Refusal("bad_path", "A path cannot hold a NUL character.");

    const path = resolve(this.dir, given);
    const checkName = async (candidate: string): Promise<void> => {
      const objection = await this.findObjection(candidate, use);
      if (objection) throw createForbiddenError(given, objection);
    };
    await checkName(path);

    const judge: PathJudge = async (realPath) => {
      await checkName(realPath);
      if (use !== "list" && (await isSecretFile(realPath))) {
        throw createForbiddenError(given, "is a file of the kind that holds keys or passwords");
      }
    };
    return { path, judge };
  }

  /** Whether a listing names this entry. It names a secret file, but none that a rule denies. */
  async isListed(realPath: string): Promise<boolean> {
    if (this.findOutOfBounds(realPath)) return false;

    const { verdict } = await this.askGuardrails(realPath, "read");
    return verdict !== "deny";
  }

  /** Whether a file is one of chi's own under another name, by a hard link. */
  async isChiFile({ nlink, ino, dev }: Stats): Promise<boolean> {
    if (nlink < 2) return false;

    for (const path of this.chiPaths) {
      const names = (await readdir(path).catch(ignoreAbsent)) ?? [];
      for (const candidate of [path, ...names.map((name) => join(path, name))]) {
        const stats = await stat(candidate).catch(ignoreAbsent);
        if (stats?.ino === ino && stats.dev === dev) return true;
      }
    }
    return false;
  }

  /** Returns the rest of a sentence that says why a path is refused, if it is. */
  private async findObjection(path: string, use: FileUse): Promise<string | undefined> {
    const outOfBounds = this.findOutOfBounds(path);
    if (outOfBounds) return outOfBounds;
    if (use === "write" && this.sandbox?.mayWrite(path) === false) {
      return "is read-only in the session's sandbox. Attach the file to a message instead";
    }

    const { verdict, rule, reason } = await this.askGuardrails(path, use);
    if (verdict === "allow") return undefined;

    const stance = verdict === "deny" ? "is denied by" : "needs a person's approval under";
    return `${stance} the guardrail rule ${rule}: ${reason}`;
  }

  /** These hold whatever the guardrails are set to. */
  private findOutOfBounds(path: string): string | undefined {
    if (!isWithin(path, this.dir)) return `leads outside the session's folder, ${this.dir}`;
    if (GIT_FOLDER.test(path)) return "is part of git's own data";
    if (this.chiPaths.some((own) => isWithin(path, own))) return "is one of chi's own files";
    if (this.sandbox?.mayRead(path) === false) return "is hidden from the session's sandbox";
    return undefined;
  }

  private askGuardrails(path: string, use: FileUse): Promise<Judgement> {
    const { dir, parentId, setup } = this.state;

    return this.guardrails.judge({
      tool: TOOLS[use],
      arguments: { path: relative(dir, path) },
      effects: use === "write" ? { writes: [path] } : { reads: [path] },
      dir,
      delegate: parentId !== undefined,
      worktree: setup.worktree?.path,
      model: setup.model,
      alias: setup.model_alias,
    });
  }
}

export function createForbiddenError(given: string, objection: string): Refusal {
  return new Refusal("forbidden", `${quotePath(given)} ${objection}.`);
}

/** A caller's path, as a refusal repeats it. */
export function quotePath(given: string): string {
  return JSON.stringify(given.slice(0, 300));
}

function ignoreAbsent(error: unknown): undefined {
  if (!hasErrorCode(error, "ENOENT", "ENOTDIR")) throw error;
  return undefined;
}

/** By system error code: the refusal, and the rest of a sentence that starts with the path. */
const FILE_ERRORS: Readonly<Record<string, [ProblemCode, string]>> = {
  ENOENT: ["not_found", "does not exist in the session's folder."],
  ENOTDIR: ["bad_path", "has a file where a folder should be."],
  EISDIR: ["bad_path", "is a folder. Name a file."],
  ENXIO: ["bad_path", "is not an ordinary file."],
  ELOOP: ["bad_path", "is a loop of symbolic links."],
  ENAMETOOLONG: ["bad_path", "is too long a name."],
  EINVAL: ["bad_path", "is not a name that this disk takes."],
  EILSEQ: ["bad_path", "is not a name that this disk takes."],
  EBUSY: ["bad_path", "is a mount point, which cannot be replaced."],
  EACCES: ["forbidden", "is closed to the user that chi runs as."],
  EPERM: ["forbidden", "is closed to the user that chi runs as."],
  EROFS: ["forbidden", "is on a read-only disk."],
  ENOSPC: ["storage_full", "was not changed: the disk is full. Free some space."],
  EDQUOT: ["storage_full", "was not changed: the disk quota is used up. Free some space."],
};

/** Runs `work`, and turns a system error into a refusal about the caller's path. */
export async function explainFileErrors<T>(given: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof PathChangedError) throw new Refusal("conflict", error.message);

    const known = FILE_ERRORS[errnoOf(error) ?? ""];
    if (!known) throw error;

    const [code, sentence] = known;
    throw new Refusal(code, `${quotePath(given)} ${sentence}`);
  }
}
