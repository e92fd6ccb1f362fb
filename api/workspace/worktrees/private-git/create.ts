// Makes a worktree's private git folder, and gives it what git needs of the user's settings.
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { pathsFor } from "../../../config/paths.ts";
import { readIfPresent, replaceFile } from "../../../store/durable.ts";
import { readGit } from "../../git.ts";
import { formatSettings, listSettings } from "../../git-config.ts";
import { askGit, findCommit, inGitDir, inWorktree } from "../git-calls.ts";
import { getGitDir, type WorktreeRecord } from "../record.ts";
import {
  getBranchRef,
  getPrivateGitDir,
  getSharedFolder,
  hasPrivateGit,
  type Refs,
  saveSyncState,
} from "./layout.ts";
import { markSubmodules } from "./real-index.ts";

/** The user's settings that a sandbox gets. None can hold a secret or name a command. */
const SHARED_SETTINGS = /^(user\.(name|email)|core\.(autocrlf|eol|filemode|ignorecase|symlinks))$/;

/** Does nothing if there is one. The caller holds the worktree's lock. */
export async function createPrivateGit(record: WorktreeRecord, env: Env): Promise<void> {
  if (hasPrivateGit(record)) return;

  const gitDir = getGitDir(record);
  const git = inGitDir(gitDir, env);
  const [refs, headRef, head = record.base, format] = await Promise.all([
    listUserRefs(record, env),
    askGit(["symbolic-ref", "--quiet", "HEAD"], git),
    findCommit("HEAD", git),
    readGit(["rev-parse", "--show-object-format"], git),
  ]);

  const draft = `${getPrivateGitDir(record)}.new`;
  for (const name of ["refs", "objects/info"]) mkdirSync(join(draft, name), { recursive: true });

  const packedRefs = Object.entries(refs).map(([name, id]) => `${id} ${name}\n`);
  writeFileSync(join(draft, "packed-refs"), packedRefs.join(""));
  writeFileSync(join(draft, "HEAD"), headRef ? `ref: ${headRef}\n` : `${head}\n`);
  writeFileSync(join(draft, "objects/info/alternates"), `${join(record.common, "objects")}\n`);
  writeFileSync(join(draft, "config"), formatPrivateConfig(record, format));

  const indexFiles = readdirSync(gitDir).filter((name) => /^(index$|sharedindex\.)/.test(name));
  for (const name of indexFiles) copyIfPresent(join(gitDir, name), join(draft, name));
  copyIfPresent(join(record.common, "shallow"), join(draft, "shallow"));

  const { [getBranchRef(record)]: agreed = head, ...given } = refs;
  await saveSyncState(record, { agreed, given });
  await shareSettings(record, env);
  await markSubmodules(await inWorktree(record, env));

  renameSync(draft, getPrivateGitDir(record));
}

/** An index keeps its time, by which git knows which of its entries to doubt. */
function copyIfPresent(from: string, to: string): void {
  if (existsSync(from)) cpSync(from, to, { preserveTimestamps: true });
}

function formatPrivateConfig(record: WorktreeRecord, objectFormat: string): string {
  const shared = getSharedFolder(record);

  return formatSettings([
    ["core.repositoryformatversion", "1"],
    ["extensions.objectformat", objectFormat],
    ["core.bare", "false"],
    ["core.excludesFile", join(shared, "exclude")],
    ["gc.auto", "0"],
    ["maintenance.auto", "false"],
    ["include.path", join(shared, "config")],
  ]);
}

/** Returns the branches, tags and remote branches of the user's repository. */
export async function listUserRefs(record: WorktreeRecord, env: Env): Promise<Refs> {
  const args = ["for-each-ref", "--format=%(refname) %(objectname)"];
  const kinds = ["refs/heads", "refs/tags", "refs/remotes"];
  const listing = await readGit([...args, ...kinds], inGitDir(record.common, env));

  const lines = listing.split("\n").filter(Boolean);
  return Object.fromEntries(lines.map((line) => line.split(" ")));
}

/** Gives the sandbox the user's name and email, and their patterns of files to ignore. */
export async function shareSettings(record: WorktreeRecord, env: Env): Promise<void> {
  const git = inGitDir(getGitDir(record), env);
  const settings = new Map(await listSettings(git));
  if (env.EMAIL && !settings.has("user.email")) settings.set("user.email", env.EMAIL);

  const { home, config } = pathsFor(env);
  const named = settings.get("core.excludesfile")?.replace(/^~(?=\/)/, () => home);
  const excludeFiles = [
    named ?? join(config, "../git/ignore"),
    join(record.common, "info/exclude"),
  ];
  const excludes = excludeFiles.map((file) => readIfPresent(file) ?? "");

  const shared = [...settings].filter(([key]) => SHARED_SETTINGS.test(key));
  replaceFile(join(getSharedFolder(record), "config"), formatSettings(shared), { sync: false });
  replaceFile(join(getSharedFolder(record), "exclude"), excludes.join("\n"), { sync: false });
}
