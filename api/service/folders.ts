// The folders in which a caller may start a session, for choosing one without typing it.

import { lstat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { fromHome } from "../config/paths.ts";
import type { Folder, FolderList } from "../contract/folders.ts";
import { Refusal } from "../contract/refusal.ts";
import { emptyState, type SessionState } from "../session/state.ts";
import { HeldFolder } from "../workspace/confined-files.ts";
import { getAllowedRoots, resolveAllowedFolder } from "../workspace/folder.ts";
import { findRepository, readBranch } from "../workspace/repository.ts";
import { ownsRepository } from "../workspace/sandbox/own-repository.ts";
import type { CallContext } from "./api.ts";
import { getSenderLimits } from "./confined/access.ts";
import { checkOwnsFolder, checkRealFolder } from "./confined/folders.ts";
import { type PageRequest, paginateArray } from "./paging.ts";

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Lists the folders in `path` or, with no `path`, those at which a caller starts to look. */
export async function listFolders(
  call: CallContext,
  { path: given, ...request }: PageRequest & { path?: string },
): Promise<FolderList> {
  const path = given === undefined ? undefined : await resolveFolder(call, given);
  const paths = path === undefined ? await listRoots(call) : await listSubfolders(call, path);

  const { items, next_page_token } = paginateArray(paths, request);
  const hasParent = path !== undefined && path !== "/" && (await isUsable(call, dirname(path)));
  return {
    path,
    parent: hasParent ? dirname(path) : undefined,
    items: await Promise.all(items.map(describeFolder)),
    next_page_token,
  };
}

/** Returns the branch that is checked out in a folder, if its repository is the caller's to see. */
export async function findBranch(call: CallContext, given: string): Promise<string | undefined> {
  const dir = await resolveFolder(call, given);

  const limits = getSenderLimits(call.api.store, call.by);
  if (limits && !ownsRepository(limits.dirs, dir)) return undefined;

  const repository = findRepository(dir);
  return repository && readBranch(repository);
}

/** Returns a folder's real path, or refuses it as the creation of a session there would. */
export async function resolveFolder({ api, by }: CallContext, given: string): Promise<string> {
  const path = fromHome(given, api.config.paths);
  const limits = getSenderLimits(api.store, by);
  if (limits) await checkOwnsFolder(limits, path);

  const real = resolveAllowedFolder(api.config, path);
  // A link may have been put in the folder's place since the first check.
  if (limits) checkRealFolder(limits, real);
  return real;
}

/** Returns a state that stands in for a session in `dir` which does not exist yet. */
export function createStandInState(dir: string): SessionState {
  return { ...emptyState("none"), dir };
}

async function isUsable(call: CallContext, path: string): Promise<boolean> {
  try {
    await resolveFolder(call, path);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

async function listRoots(call: CallContext): Promise<string[]> {
  const { config, store } = call.api;
  const named = getSenderLimits(store, call.by)?.dirs ?? getAllowedRoots(config);

  const roots: string[] = [];
  for (const root of named.length > 0 ? named : [config.paths.home, "/"]) {
    if (await isUsable(call, root)) roots.push(root);
  }
  return roots;
}

/** Hidden folders are left out, and so is a link that leads where the caller may not work. */
async function listSubfolders(call: CallContext, parent: string): Promise<string[]> {
  const paths: string[] = [];
  for (const entry of await readEntries(parent)) {
    if (entry.name.startsWith(".")) continue;

    const path = join(parent, entry.name);
    const isListed = entry.isSymbolicLink() ? await isUsable(call, path) : entry.isDirectory();
    if (isListed) paths.push(path);
  }
  return paths.sort(byName);
}

async function readEntries(path: string): ReturnType<HeldFolder["list"]> {
  try {
    const folder = await HeldFolder.open(path);
    return await folder.list().finally(() => folder.close());
  } catch (error) {
    throw new Refusal("bad_dir", `Cannot look into ${path}: ${messageOf(error)}`);
  }
}

async function describeFolder(path: string): Promise<Folder> {
  // A folder that cannot be looked into is not known to be a repository.
  const git = await lstat(join(path, ".git")).catch(() => undefined);
  return { name: basename(path) || path, path, repository: git !== undefined };
}
