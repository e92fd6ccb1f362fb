// Takes the objects of a bundle that a sandbox made into the user's repository.
import { createWriteStream, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Env } from "../../../base/env.ts";
import { HeldFolder } from "../../confined-files.ts";
import { type GitCall, runGit } from "../../git.ts";
import { inGitDir } from "../git-calls.ts";
import { CHECKOUT_TIMEOUT_MS } from "../locks.ts";
import { getRecordFolder, type WorktreeRecord } from "../record.ts";
import { removeFolder } from "../remove.ts";
import { getPrivateGitDir } from "./layout.ts";

/** Its name in the private git folder. */
export const BUNDLE_NAME = "chi.bundle";

/** Throws, having added nothing, unless it is sound and completes `commit`. It changes no ref. */
export async function importBundle(
  record: WorktreeRecord,
  commit: string,
  env: Env,
): Promise<void> {
  const quarantine = join(getRecordFolder(record), "incoming");
  await removeFolder(quarantine);
  mkdirSync(join(quarantine, "pack"), { recursive: true });

  try {
    // A copy, so that what is checked is what is taken.
    const bundle = join(quarantine, BUNDLE_NAME);
    await copyBundle(record, bundle);

    const git = inUserRepository(record, env);
    const quarantined = {
      GIT_OBJECT_DIRECTORY: quarantine,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(record.common, "objects")),
    };
    const trial = { ...git, env: { ...git.env, ...quarantined } };

    await runGit(["bundle", "unbundle", bundle], trial);
    await checkObjects(quarantine, trial);
    await checkConnected(commit, trial);

    await runGit(["bundle", "unbundle", bundle], git);
  } finally {
    await removeFolder(quarantine);
  }
}

/** No id that the sandbox names may make git fetch anything, as in a partial clone it would. */
export function inUserRepository({ common }: WorktreeRecord, userEnv: Env): GitCall {
  const { cwd, env } = inGitDir(common, userEnv);
  const offline = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1" };
  return { cwd, env: { ...env, ...offline }, timeoutMs: CHECKOUT_TIMEOUT_MS };
}

/** Throws unless `commit` is one, and the repository has every object that it leads to. */
export async function checkConnected(commit: string, git: GitCall): Promise<void> {
  await runGit(["cat-file", "commit", commit], git);
  await runGit(["rev-list", "--objects", "--quiet", commit, "--not", "--all"], git);
}

async function copyBundle(record: WorktreeRecord, to: string): Promise<void> {
  const folder = await HeldFolder.open(getPrivateGitDir(record));
  try {
    const { handle } = await folder.openFile(BUNDLE_NAME);
    await pipeline(handle.createReadStream(), createWriteStream(to));
  } finally {
    await folder.close();
  }
}

/** These are the checks of `git fsck`, which git does not apply to a bundle by itself. */
async function checkObjects(quarantine: string, git: GitCall): Promise<void> {
  const packs = readdirSync(join(quarantine, "pack")).filter((name) => name.endsWith(".pack"));

  for (const name of packs) {
    await runGit(["index-pack", "--strict", "--verify", join(quarantine, "pack", name)], git);
  }
}
