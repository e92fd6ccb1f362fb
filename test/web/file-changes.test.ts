import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFileChanges } from "../../api/web/content/file-changes.ts";
import { git, repositoryWith, writeFiles } from "../support/folders.ts";

/** The changes since the last commit, as the page reads them from git's own patch. */
function review(dir, paths, status) {
  git(dir, "add", "-A");
  const patch = git(dir, "-c", "core.quotepath=false", "diff", "--cached", "--no-renames");
  const files = paths.map((path) => ({ path, status, additions: 0, deletions: 0, binary: false }));
  return listFileChanges({ files, patch, truncated: false, skipped: [], final: true });
}

const NAMES = [
  ...["a b.txt", "a b/c b/d", "b/a", "end ", " start", 'q"uo\\te', "t\tab", "n\nl", "é\tü", "日本"],
  ...["dev/null", "-- x", "c\rr", "l\u2028s"],
];

test("a file is found under any name, with lines or with only a new mode", () => {
  const dir = repositoryWith(Object.fromEntries(NAMES.map((name) => [name, "old\n"])));

  for (const name of NAMES) chmodSync(join(dir, name), 0o755);
  const notes = review(dir, NAMES, "modified").map(({ path, content }) => [
    path,
    content?.modeNote,
  ]);
  expect(notes).toEqual(NAMES.map((name) => [name, expect.stringContaining("now executable")]));

  writeFiles(dir, Object.fromEntries(NAMES.map((name) => [name, "new\n"])));
  const texts = review(dir, NAMES, "modified").map(({ path, content }) => {
    return [path, content?.lines.map(({ text }) => text)];
  });
  expect(texts).toEqual(NAMES.map((name) => [name, ["-old", "+new"]]));
});

test.for([
  "- ",
  "-- a/x",
  "++ b/x",
  "@@ -1 +1 @@",
  "diff --git a/x b/x",
  "\\ No",
  "\r",
  "a\u2028b",
  "",
])("the line %j is never taken for a part of the patch", (text) => {
  const dir = repositoryWith({ a: `${text}\n`, b: "" });
  writeFiles(dir, { a: "", b: `${text}\n` });

  expect(review(dir, ["a", "b"], "modified").map(({ content }) => content.lines)).toEqual([
    [{ kind: "removed", text: `-${text}`, number: 1 }],
    [{ kind: "added", text: `+${text}`, number: 1 }],
  ]);
});
