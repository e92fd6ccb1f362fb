import { copyFileSync, existsSync, readdirSync, renameSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { type GitEnv, runGit } from "../git.ts";
import { fields, records, type Shadow } from "./shadow.ts";
import type { RawPath } from "./snapshot.ts";

const DRAFT = "seed";
/** `ls-files -v --stage --debug`: a plain, merged file or link, with its size on disk when git last saw it. */
const PLAIN_ENTRY =
  /^H 1[02]0\d{3} (\w+) 0\t([^\0]*)\0(?: {2}.*\n)*? {2}size: (\d+)\tflags: \w+\n/gm;
const CONVERTED = ":(exclude,attr:!filter !working-tree-encoding)";

/**
 * Starts the private index as a copy of the user's, so that the first snapshot reads only changed files.
 * An entry stays only if its blob is the file byte for byte: no filter applies to it, and the sizes agree,
 * which rules out converted line endings. The others are read from disk like new files.
 */
export async function seedIndex(shadow: Shadow, userIndex: string, env: GitEnv): Promise<void> {
  if (!existsSync(userIndex)) return;
  const { root, store } = shadow.at;
  // git tells by the index's own time which files were changed too soon after it for their times to be trusted.
  const written = Math.floor(statSync(userIndex).mtimeMs / 1000);
  copyFileSync(userIndex, join(store, DRAFT));
  utimesSync(join(store, DRAFT), written, written);
  for (const name of readdirSync(dirname(userIndex))) {
    if (name.startsWith("sharedindex."))
      copyFileSync(join(dirname(userIndex), name), join(store, name));
  }

  const call = { index: DRAFT, borrow: true, workTree: true };
  const [all, detailed, converted] = await Promise.all([
    shadow.run(["ls-files", "-z"], call),
    shadow.run(["ls-files", "-z", "-v", "--stage", "--debug"], call),
    runGit(["ls-files", "-z", "--", ".", CONVERTED], { cwd: root, env }),
  ]);
  const entries = [...detailed.bytes.toString("latin1").matchAll(PLAIN_ENTRY)];
  const ids = entries.map(([, id = ""]) => id);
  const sizes = await shadow.sizes(ids, true);
  const exact = new Set<RawPath | undefined>();
  for (const [, id = "", path, size] of entries)
    if (sizes.get(id) === Number(size)) exact.add(path);
  for (const path of fields(converted)) exact.delete(path);

  const input = records(fields(all).filter((path) => !exact.has(path)));
  await shadow.run(["update-index", "--no-split-index", "--force-remove", "-z", "--stdin"], {
    ...call,
    input,
  });
  renameSync(join(store, DRAFT), join(store, "index"));
}
