import { posix } from "node:path";
import type { Chi, Schemas } from "chi-sdk";
import { isChiError } from "../failure.ts";

export type FileEntry = Schemas["FileEntry"];

export interface LookupOptions {
  signal: AbortSignal;
  /** Seconds for which to wait out an outage. */
  patience?: number;
}

const MAX_MATCHES = 30;
const MAX_ENTRIES = 100;

/** The refusals that mean that there is nothing to list, or that the server is too old to. */
const NOTHING_THERE = ["not_found", "bad_path", "bad_dir", "forbidden"] as const;

/** The files of a session's folder, on any machine. The session need not exist yet. */
export class ProjectFiles {
  constructor(
    private readonly chi: Chi,
    readonly dir: string,
    private readonly sessionId: string | undefined,
  ) {}

  /** Returns a typed path as seen from the folder, or undefined if it leads elsewhere. */
  toProjectPath(typed: string): string | undefined {
    if (typed === "~" || typed.startsWith("~/")) return undefined;

    const path = posix.relative(this.dir, posix.resolve(this.dir, typed));
    if (path === ".." || path.startsWith("../")) return undefined;
    return path || ".";
  }

  /** Returns the files whose paths match fuzzily, with the best first. */
  search(q: string, options: LookupOptions): Promise<FileEntry[]> {
    return this.#fetch({ q, limit: MAX_MATCHES }, options);
  }

  /**
   * Returns the first of a folder's entries whose names start with `prefix`, in any letter case. A
   * folder that is missing, or out of reach, has none.
   */
  list(path: string, prefix: string, options: LookupOptions): Promise<FileEntry[]> {
    return this.#fetch({ path, prefix, limit: MAX_ENTRIES }, options);
  }

  /** Returns the file at a typed path, if the project has one there. */
  async find(typed: string, options: LookupOptions): Promise<FileEntry | undefined> {
    const path = this.toProjectPath(typed);
    if (path === undefined) return undefined;

    const name = posix.basename(path);
    const entries = await this.list(posix.dirname(path), name, options);

    const entry = entries.find((each) => each.name === name);
    return entry?.type === "file" || entry?.type === "link" ? entry : undefined;
  }

  async #fetch(
    query: { path?: string; q?: string; prefix?: string; limit: number },
    options: LookupOptions,
  ): Promise<FileEntry[]> {
    const { chi, dir, sessionId: id } = this;

    try {
      const page = await (id === undefined
        ? chi.call("get", "/v1/files", { ...options, query: { ...query, dir } })
        : chi.call("get", "/v1/sessions/{id}/files", { ...options, path: { id }, query }));
      return page.items;
    } catch (error) {
      if (!isChiError(error, ...NOTHING_THERE)) throw error;
      return [];
    }
  }
}
