import { createHash } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { errnoOf, messageOf } from "../../base/errors.ts";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import { withLock } from "../../store/file-lock.ts";
import { type GitEnv, gitEnv, runGit } from "../git.ts";
import { rawChanges } from "./changes.ts";
import { seedIndex } from "./seed.ts";
import { fields, records, Shadow } from "./shadow.ts";
import { type RawPath, raw, type Snapshot } from "./snapshot.ts";
import { listFiles, select } from "./survey.ts";

const SKIPPED_SHOWN = 20;

interface Repository {
  root: string;
  objects: string;
  index: string;
  format: string;
}

async function locate(dir: string, env: GitEnv): Promise<Repository | undefined> {
  const ask =
    "rev-parse --show-toplevel --git-path objects --git-path index --show-object-format".split(" ");
  try {
    const { bytes } = await runGit(ask, { cwd: dir, env });
    const [root = "", objects = "", index = "", format = ""] = bytes.toString().split("\n");
    const from = realpathSync(dir);
    return { root, objects: resolve(from, objects), index: resolve(from, index), format };
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || /not a git repository|in a work tree/.test(messageOf(error)))
      return undefined;
    throw error;
  }
}

/** Copies the borrowed blobs that have just left the tree, so that no later `git gc` takes a diff's old side away. */
async function keepOldSides(shadow: Shadow, from: string, to: string): Promise<void> {
  const ids = (await rawChanges(shadow, from, to)).flatMap(({ before }) => before?.id ?? []);
  const own = await shadow.sizes(ids, false);
  const borrowed = await shadow.sizes(
    ids.filter((id) => !own.has(id)),
    true,
  );
  if (borrowed.size === 0) return;
  const input = records(borrowed.keys(), "\n");
  await shadow.run(["pack-objects", "--quiet", "--window=0", "objects/pack/pack"], {
    borrow: true,
    input,
  });
}

/**
 * Records the files of the repository around `dir`; undefined outside a work tree, or without git.
 * Writes only under `sessionDir`. Nothing in `sessionDir` or the `exclude` folders is recorded.
 */
export async function take(
  dir: string,
  sessionDir: string,
  userEnv: GitEnv,
  exclude: string[] = [],
): Promise<Snapshot | undefined> {
  const env = gitEnv(userEnv);
  const repository = await locate(dir, env);
  if (!repository) return undefined;
  const { root, objects, format } = repository;
  const store = join(
    sessionDir,
    "snapshots",
    createHash("sha256").update(root).digest("hex").slice(0, 12),
  );
  mkdirSync(store, { recursive: true, mode: 0o700 });
  const shadow = new Shadow({ root, store, objects }, env);
  const own = [sessionDir, ...exclude]
    .filter(existsSync)
    .map((path) => `${raw(relative(root, realpathSync(path)))}/`);
  const foreign = (path: RawPath): boolean => !own.some((folder) => path.startsWith(folder));

  return withLock(join(store, "lock"), async () => {
    // Left by a git that was killed.
    for (const name of ["index.lock", "seed.lock"]) rmSync(join(store, name), { force: true });
    const previous = readIfPresent(join(store, "latest"));
    const readIndex = async (): Promise<[Set<RawPath>, RawPath[]]> => {
      if (!previous) {
        shadow.create(format);
        await seedIndex(shadow, repository.index, env);
      }
      const [known, changed] = await Promise.all([
        shadow.run(["ls-files", "-z"]),
        shadow.run(["diff-files", "-z", "--name-only"], { workTree: true }),
      ]);
      return [new Set(fields(known)), fields(changed)];
    };
    const [listing, [known, changed]] = await Promise.all([listFiles(root, env), readIndex()]);
    const fresh = [...listing.tracked, ...listing.untracked].filter(
      (path) => !known.has(path) && foreign(path),
    );
    const { record, forget, unseen, skipped } = select(
      root,
      changed,
      [...new Set(fresh)],
      new Set(listing.tracked),
    );

    const update = async (paths: RawPath[], ...how: string[]): Promise<void> => {
      if (paths.length === 0) return;
      await shadow.run(["update-index", ...how, "-z", "--stdin"], {
        workTree: true,
        input: records(paths),
      });
    };
    await update(forget, "--force-remove");
    await update(record, "--add", "--remove", "--replace");
    // A file stays recorded after it becomes ignored, as in git.
    const unrecorded = [...listing.ignored.filter((path) => !known.has(path)), ...unseen];
    const [tree, unseenId] = await Promise.all([
      shadow.id(["write-tree", "--missing-ok"]),
      shadow.id(["hash-object", "-w", "--stdin"], { input: records(unrecorded) }),
    ]);
    if (previous && previous !== tree) await keepOldSides(shadow, previous, tree);
    if (previous !== tree) replaceFile(join(store, "latest"), tree);
    const first = skipped.slice(0, SKIPPED_SHOWN);
    return { root, dir: realpathSync(dir), store, objects, tree, unseen: unseenId, skipped: first };
  });
}
