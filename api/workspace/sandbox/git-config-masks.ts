// A repository's config may hold a password or a token. A sandbox that reads the user's git folder
// is shown a copy with only the settings that git needs to make sense of it.

import { lstatSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Env } from "../../base/env.ts";
import { hasErrorCode } from "../../base/errors.ts";
import { sha256Hex } from "../../base/hash.ts";
import { GitError, gitEnv } from "../git.ts";
import { formatSettings, type GitSetting, listSettings } from "../git-config.ts";
import { listSubmoduleGitDirs } from "../repository.ts";
import type { Mount, SandboxPolicy } from "./policy.ts";

const KEPT_SETTINGS = [
  /^core\.(repositoryformatversion|bare|worktree|filemode|symlinks|ignorecase|autocrlf|eol)$/,
  /^(core\.sparsecheckout\w*|extensions\.\w+|user\.(name|email))$/,
  /^(remote|branch|submodule)\..+\.(url|fetch|remote|merge|active|promisor)$/,
];

function getCopiesFolder(sessionDir: string): string {
  return join(sessionDir, "sandbox/git-config");
}

/** Mounts that put a copy over each config file of a git folder and of its submodules. */
export function getConfigMasks(gitDir: string, sessionDir: string): Mount[] {
  const files = [gitDir, ...listSubmoduleGitDirs(gitDir)]
    .flatMap((folder) => [join(folder, "config"), join(folder, "config.worktree")])
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());

  return files.map((path) => {
    const name = sha256Hex(path).slice(0, 16);
    return { path, access: "read", source: join(getCopiesFolder(sessionDir), name) };
  });
}

/** Writes the copies that a policy's mounts name. Call it before the sandbox starts. */
export async function writeConfigCopies(
  policy: SandboxPolicy,
  sessionDir: string,
  env: Env,
): Promise<void> {
  // A policy has real paths.
  const folder = getCopiesFolder(realpathSync.native(sessionDir));

  for (const { path, source } of policy.mounts) {
    if (!source || dirname(source) !== folder) continue;

    const kept = (await readSettings(path, env))
      .filter(([key]) => KEPT_SETTINGS.some((pattern) => pattern.test(key)) && !key.includes(":"))
      .map(([key, value]): GitSetting => [key, removeCredentials(value)]);

    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(source, formatSettings(kept));
  }
}

/** Where git is missing or cannot read the file, the sandbox's git would get nothing from it. */
async function readSettings(file: string, env: Env): Promise<GitSetting[]> {
  try {
    return await listSettings({ cwd: "/", env: gitEnv(env) }, ["--file", file]);
  } catch (error) {
    if (error instanceof GitError || hasErrorCode(error, "ENOENT")) return [];
    throw error;
  }
}

/** Drops a URL's user, password and query. Other values are unchanged. */
function removeCredentials(value: string): string {
  if (!value.includes("://")) return value;
  return value.replace(/:\/\/[^/]*@/, "://").replace(/\?.*/s, "");
}
