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
const PAGE_SIZE = 1000;

/** The refusals that mean that there is nothing to list, or that the server is too old to. */
const NOTHING_THERE = ["not_found", "bad_path", "bad_dir", "forbidden"] as const;

/** The files of a session's folder, on whichever machine that is. The session need not exist yet. */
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
  async search(q: string, options: LookupOptions): Promise<FileEntry[]> {
    return (await this.#fetchPage({ q, limit: MAX_MATCHES }, options)).items;
  }

  /** Returns a folder's entries. A folder that is missing, or out of reach, has none. */
  async list(path: string, options: LookupOptions): Promise<FileEntry[]> {
    const entries: FileEntry[] = [];
    let page_token: string | undefined;

    do {
      const page = await this.#fetchPage({ path, limit: PAGE_SIZE, page_token }, options);
      entries.push(...page.items);
      page_token = page.next_page_token ?? undefined;
    } while (page_token !== undefined);

    return entries;
  }

  async #fetchPage(
    query: { path?: string; q?: string; limit: number; page_token?: string },
    options: LookupOptions,
  ): Promise<Schemas["FileList"]> {
    const { chi, dir, sessionId: id } = this;

    try {
      if (id === undefined) {
        return await chi.call("get", "/v1/files", { ...options, query: { ...query, dir } });
      }
      return await chi.call("get", "/v1/sessions/{id}/files", { ...options, path: { id }, query });
    } catch (error) {
      if (!isChiError(error, ...NOTHING_THERE)) throw error;
      return { items: [], next_page_token: null };
    }
  }
}
