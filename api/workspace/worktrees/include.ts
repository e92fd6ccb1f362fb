// `.worktreeinclude` names, in the syntax of .gitignore, the ignored files that a worktree needs.
import { createWriteStream, statSync } from "node:fs";
import { lstat, readFile, readlink, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Env } from "../../base/env.ts";
import { hasErrorCode, messageOf } from "../../base/errors.ts";
import { decodeText } from "../../base/text-file.ts";
import { isDiskFull } from "../../store/durable.ts";
import { HeldFolder, withConfinedTarget } from "../confined-files.ts";
import { gitEnv } from "../git.ts";
import { askGit, listGit } from "./git-calls.ts";
import { CHECKOUT_TIMEOUT_MS } from "./locks.ts";
import { getRecordFolder, type WorktreeRecord } from "./record.ts";

const MAX_LIST_BYTES = 1024 * 1024;

/** Copies the named files from `checkout`, and replaces none. Returns warnings. */
export async function copyIncludedFiles(
  record: WorktreeRecord,
  checkout: string,
  env: Env,
): Promise<string[]> {
  // If the list is not committed, a checkout that is itself a worktree lacks it.
  const list = [checkout, record.repository]
    .map((folder) => join(folder, ".worktreeinclude"))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (!list) return [];
  if (statSync(list).size > MAX_LIST_BYTES)
    return [`${list} is over 1 MiB, so nothing was copied.`];

  // git reads only UTF-8, so it is given a copy.
  const patterns = join(getRecordFolder(record), "include");
  await writeFile(patterns, decodeText(await readFile(list)));

  const failures: string[] = [];
  for (const path of await listIncludedFiles(checkout, patterns, env)) {
    try {
      await copyEntry(join(checkout, path), join(record.path, path));
    } catch (error) {
      if (isDiskFull(error)) throw error;
      if (!hasErrorCode(error, "EEXIST")) failures.push(`${path}: ${messageOf(error)}`);
    }
  }

  if (failures.length === 0) return [];
  return [`Of the files that ${list} names, ${failures.length} were not copied. ${failures[0]}`];
}

/** Returns the files that match the patterns and that git ignores. */
async function listIncludedFiles(checkout: string, patterns: string, env: Env): Promise<string[]> {
  const git = { cwd: checkout, env: gitEnv(env), timeoutMs: CHECKOUT_TIMEOUT_MS };
  const args = ["ls-files", "-z", "--others", "--ignored", `--exclude-from=${patterns}`];

  // A nested repository is listed as a folder, and is left out.
  const matches = (await listGit(args, git)).filter((path) => !path.endsWith("/"));
  if (matches.length === 0) return [];

  // Without "./", git would read a name that starts with a colon as a pattern.
  const input = Buffer.from(matches.map((path) => `./${path}\0`).join(""));
  const ignored = await askGit(["check-ignore", "-z", "--stdin"], { ...git, input });
  return (ignored ?? "").split("\0").flatMap((path) => path.slice("./".length) || []);
}

/** A link is copied as a link. No link is followed, on either side. */
async function copyEntry(from: string, to: string): Promise<void> {
  const refuseLinks = (realPath: string): void => {
    if (!`${to}/`.startsWith(`${realPath}/`)) throw new Error("the worktree has a link there.");
  };

  const source = await HeldFolder.open(dirname(from));
  try {
    const name = basename(from);
    const isLink = (await lstat(source.pathTo(name))).isSymbolicLink();

    await withConfinedTarget(to, refuseLinks, async (target) => {
      if (isLink) return symlink(await readlink(source.pathTo(name)), target.pathTo(name));

      const { handle, stats } = await source.openFile(name);
      const copy = createWriteStream(target.pathTo(name), {
        flags: "wx",
        mode: stats.mode & 0o777,
      });
      await pipeline(handle.createReadStream(), copy);
    });
  } finally {
    await source.close();
  }
}
