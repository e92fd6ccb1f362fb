import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import {
  type HeldFolder,
  openConfinedFile,
  openConfinedFolder,
  withConfinedTarget,
} from "../../api/workspace/confined-files.ts";
import { isWithin } from "../../api/workspace/folder.ts";

let top = "";
const at = (path: string) => join(top, path);

beforeEach(() => {
  top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "chi-confined-")));
  for (const side of ["in", "out"]) {
    fs.mkdirSync(at(`${side}/a/b`), { recursive: true });
    fs.writeFileSync(at(`${side}/a/b/file`), side);
  }
});
afterEach(() => fs.rmSync(top, { recursive: true }));

function judge(path: string) {
  if (!isWithin(path, at("in"))) throw new Error("outside");
}

function swapForLink(path: string) {
  fs.renameSync(at(`in/${path}`), at("in/moved"));
  fs.symlinkSync(at(`out/${path}`), at(`in/${path}`));
}

const replaceFile = (folder: HeldFolder, name: string) =>
  folder.writeDraft(Buffer.from("new"), undefined, (draft) =>
    fs.promises.rename(draft, folder.pathTo(name)),
  );

const write = (path: string, check = judge) => withConfinedTarget(at(path), check, replaceFile);

test("a link is judged by where it leads, also when nothing is there", async () => {
  fs.symlinkSync("a/b/file", at("in/near"));
  fs.symlinkSync("../out/a", at("in/far"));
  fs.symlinkSync("../out/missing", at("in/dangling"));

  const { handle, realPath } = await openConfinedFile(at("in/near"), judge);
  await handle.close();

  expect(realPath).toBe(at("in/a/b/file"));
  await expect(openConfinedFile(at("in/far/b/file"), judge)).rejects.toThrow("outside");
  await expect(openConfinedFolder(at("in/far"), judge)).rejects.toThrow("outside");
  await expect(write("in/dangling")).rejects.toThrow("outside");
});

test.each(["a", "a/b", "a/b/file"])(
  "%s, swapped for a link once judged, is not read",
  async (path) => {
    const opening = openConfinedFile(at("in/a/b/file"), () => swapForLink(path));

    await expect(opening).rejects.toThrow(/changed while|ENOTDIR/);
  },
);

test("a write stays in the folder that was opened", async () => {
  await withConfinedTarget(at("in/a/b/file"), judge, (folder, name) => {
    swapForLink("a");
    return replaceFile(folder, name);
  });

  expect(fs.readFileSync(at("out/a/b/file"), "utf8")).toBe("out");
  expect(fs.readFileSync(at("in/moved/b/file"), "utf8")).toBe("new");
});

test("missing folders are made, and go again when the write fails", async () => {
  await write("in/x/y/file");
  const failing = withConfinedTarget(at("in/p/q/file"), judge, (folder) =>
    folder.writeDraft(Buffer.from("new"), undefined, () => Promise.reject(new Error("broken"))),
  );

  await expect(failing).rejects.toThrow("broken");
  expect(fs.readdirSync(at("in"))).toEqual(["a", "x"]);
  expect(fs.readFileSync(at("in/x/y/file"), "utf8")).toBe("new");
});
