import { lstat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import fuzzysort from "fuzzysort";
import { hasErrorCode } from "../../base/errors.ts";
import type { FileEntry } from "../../contract/files.ts";
import type { Page } from "../../contract/operation.ts";
import { Refusal } from "../../contract/refusal.ts";
import { withoutSecrets } from "../../models/secrets.ts";
import {
  HeldFolder,
  openConfinedFolder,
  PathChangedError,
} from "../../workspace/confined-files.ts";
import { runRipgrep, SEARCH_SECONDS, spawnRipgrep } from "../../workspace/processes/ripgrep.ts";
import type { CallContext } from "../api.ts";
import { getSenderLimits } from "../confined/access.ts";
import { createStandInState, resolveFolder } from "../folders.ts";
import { type PageRequest, paginateArray } from "../paging.ts";
import { explainFileErrors, FileAccess } from "./access.ts";
import { describeEntry } from "./entry.ts";

/** A search keeps this many of its best matches. */
const MAX_MATCHES = 1000;
const PATHS_PER_BATCH = 5000;

export interface ListRequest extends PageRequest {
  path?: string;
  q?: string;
  prefix?: string;
}

/** Returns a page of a folder's entries or, with `q`, of the files below it that match. */
export function listFiles(
  call: CallContext,
  id: string,
  request: ListRequest,
): Promise<Page<FileEntry>> {
  return listWith(call, () => FileAccess.open(call.api, id), request);
}

/** As `listFiles`, for the session that this caller would get in `dir`. */
export async function listFolderFiles(
  call: CallContext,
  { dir, ...request }: ListRequest & { dir: string },
): Promise<Page<FileEntry>> {
  const { api, by } = call;
  const state = createStandInState(await resolveFolder(call, dir));

  const token_limits = getSenderLimits(api.store, by);
  const { sandbox } = api.config.latest().session;
  state.setup = token_limits ? { sandbox: "read_only", token_limits } : { sandbox };

  return listWith(call, () => FileAccess.forState(api, state), request);
}

function listWith(
  call: CallContext,
  openAccess: () => Promise<FileAccess>,
  { path: given = ".", q, prefix = "", ...page }: ListRequest,
): Promise<Page<FileEntry>> {
  return explainFileErrors(given, async () => {
    const access = await openAccess();
    const { path, judge } = await access.request(given, "list");
    const folder = await openConfinedFolder(path, judge);

    try {
      const names = q?.trim() ? await search(call, folder, q) : await listNames(folder);
      const wanted = names.filter((name) => name.toLowerCase().startsWith(prefix.toLowerCase()));
      return await describePage(access, folder, wanted, page);
    } finally {
      await folder.close();
    }
  });
}

async function listNames(folder: HeldFolder): Promise<string[]> {
  return (await folder.list()).map(({ name }) => name).sort();
}

/** Returns the matching paths, from the folder, with the best first. */
async function search(call: CallContext, folder: HeldFolder, q: string): Promise<string[]> {
  const { env, config } = call.api;
  const rank = (paths: string[]): string[] => {
    // Sorted, so that matches of equal score fall on the same page each time.
    const matches = fuzzysort.go(q, paths.sort().map(fuzzysort.prepare), {
      limit: MAX_MATCHES,
      threshold: 0,
    });
    return matches.map(({ target }) => target);
  };

  // Ranked a batch at a time, so that a huge tree neither fills memory nor holds up the server.
  let candidates: string[] = [];
  const { timedOut, error } = await runRipgrep(
    {
      args: ["--files"],
      cwd: folder.realPath,
      signal: call.getAbortSignal(),
      record: /([^\0]*)\0/gy,
      async onRecord([, path = ""]) {
        candidates.push(path);
        if (candidates.length < MAX_MATCHES + PATHS_PER_BATCH) return true;

        candidates = rank(candidates);
        return yieldToOthers(true);
      },
    },
    (args, cwd) => spawnRipgrep(args, cwd, withoutSecrets(env, config.get())),
  );

  if (timedOut) {
    const cause = `The search took over ${SEARCH_SECONDS} seconds.`;
    throw new Refusal("conflict", `${cause} Give a smaller folder as \`path\`.`);
  }
  if (error && candidates.length === 0)
    throw new Refusal("conflict", `The search failed: ${error}`);
  return rank(candidates);
}

/** Entries that are left out are made up for, so that only the last page is short. */
async function describePage(
  access: FileAccess,
  folder: HeldFolder,
  names: string[],
  { limit, page_token }: PageRequest,
): Promise<Page<FileEntry>> {
  const items: FileEntry[] = [];
  let token = page_token;

  do {
    const page = paginateArray(names, { limit: limit - items.length, page_token: token });
    for (const name of page.items) {
      const entry = await describeIfListed(access, join(folder.realPath, name));
      if (entry) items.push(entry);
    }
    token = page.next_page_token ?? undefined;
  } while (token !== undefined && items.length < limit);

  return { items, next_page_token: token ?? null };
}

/** ripgrep walks by name, so each entry is looked up again in a way that follows no link. */
async function describeIfListed(access: FileAccess, path: string): Promise<FileEntry | undefined> {
  if (!(await access.isListed(path))) return undefined;

  try {
    const parent = await HeldFolder.open(dirname(path));
    const stats = await lstat(parent.pathTo(basename(path))).finally(() => parent.close());
    return describeEntry(access.dir, path, stats);
  } catch (error) {
    const isGone = error instanceof PathChangedError || hasErrorCode(error, "ENOENT", "ENOTDIR");
    if (!isGone) throw error;
    return undefined;
  }
}
