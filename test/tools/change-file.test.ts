import { execFileSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  statSync,
  truncateSync,
} from "node:fs";
import { getAttr, setAttr } from "fs-native-extensions";
import { expect } from "vitest";
import { MAX_FILE_BYTES } from "../../api/tools/change-file.ts";
import { editTool } from "../../api/tools/edit.ts";
import { writeTool } from "../../api/tools/write.ts";
import { test } from "./workspace.ts";

const CHANGES = [
  [editTool, { old_text: "old", new_text: "newer" }],
  [writeTool, { content: "newer\n" }],
].map(([tool, args]) => ({
  name: tool.name,
  change: (ws, path) => ws.call(tool, { path, ...args }),
}));

test("write creates folders, and reports a diff", async ({ ws }) => {
  expect(await ws.call(writeTool, { path: "a/b c/é.txt", content: "x\n" })).toEqual({
    text: "Created a/b c/é.txt (2 bytes).",
    diff: "--- /dev/null\n+++ b/a/b c/é.txt\n@@ -0,0 +1,1 @@\n+x\n",
  });
  expect(readdirSync(ws.path("a/b c"))).toEqual(["é.txt"]);
  ws.put("plain", "");
  expect(statSync(ws.path("a/b c/é.txt")).mode).toBe(statSync(ws.path("plain")).mode);
});

test("a preview is the diff of the edit, and changes nothing", async ({ ws }) => {
  ws.sh("seq 20 >f");
  const call = editTool.prepare({ path: "f", old_text: "10\n", new_text: "ten\n" }, ws.context());
  const diff = "--- a/f\n+++ b/f\n@@ -7,7 +7,7 @@\n 7\n 8\n 9\n-10\n+ten\n 11\n 12\n 13\n";
  expect(await call.preview()).toBe(diff);
  expect(await writeTool.prepare({ path: "d/g", content: "x" }, ws.context()).preview()).toContain(
    "+x",
  );
  expect([readdirSync(ws.dir), ws.get("f")]).toEqual([["f"], ws.sh("seq 20")]);
  const text = "Edited f at line 10.\n7\t7\n8\t8\n9\t9\n10\tten\n11\t11\n12\t12\n13\t13";
  expect(await call.run()).toEqual({ text, diff });
});

test("write keeps the byte-order mark and CRLF that read does not show", async ({ ws }) => {
  ws.put("f", "\ufeffa\r\n");
  expect((await ws.call(writeTool, { path: "f", content: "b\nc\n" })).text).toContain(
    "keeping its line endings",
  );
  expect(ws.get("f")).toBe("\ufeffb\r\nc\r\n");
});

test.for(CHANGES)("$name keeps the mode and the owner", async ({ change }, { ws }) => {
  ws.put("f", "old\n");
  if (process.getuid() === 0) chownSync(ws.path("f"), 1234, 5678);
  chmodSync(ws.path("f"), 0o4751);
  const { mode, uid, gid } = statSync(ws.path("f"));
  await change(ws, "f");
  expect(statSync(ws.path("f"))).toMatchObject({ mode, uid, gid });
  expect(ws.get("f")).toBe("newer\n");
});

test.for(CHANGES)("$name keeps symbolic and hard links", async ({ change }, { ws }) => {
  ws.sh("echo old >f; ln f hard; ln -s f soft; echo old >g; ln -s g other");
  await change(ws, "soft");
  await change(ws, "other");
  expect(["f", "hard", "g"].map((name) => ws.get(name))).toEqual(["newer\n", "newer\n", "newer\n"]);
  expect(["soft", "other"].map((name) => lstatSync(ws.path(name)).isSymbolicLink())).toEqual([
    true,
    true,
  ]);
  await ws.call(writeTool, { path: "f", content: "x" });
  expect([ws.get("hard"), readdirSync(`${ws.sessionDir}/backups`)]).toEqual(["x", []]);
});

test("an edit keeps extended attributes", async ({ ws, skip }) => {
  ws.put("f", "old\n");
  const withFile = (use) => {
    const fd = openSync(ws.path("f"), "r+");
    return use(fd).finally(() => closeSync(fd));
  };
  await withFile((fd) => setAttr(fd, "user.tag", "kept")).catch(() =>
    skip("this disk has no extended attributes"),
  );
  await CHANGES[0].change(ws, "f");
  expect(String(await withFile((fd) => getAttr(fd, "user.tag")))).toBe("kept");
});

test("write through a link to nothing creates its target", async ({ ws }) => {
  ws.sh("mkdir -p real/deep; ln -s real/deep door; ln -s ../target real/deep/link");
  await ws.call(writeTool, { path: "door/link", content: "x" });
  expect(ws.get("real/target")).toBe("x");
});

test("the longest name that a disk takes can be edited", async ({ ws }) => {
  const name = "n".repeat(255);
  ws.put(name, "old\n");
  await CHANGES[0].change(ws, name);
  expect(ws.get(name)).toBe("newer\n");
});

test.for(CHANGES)("$name refuses what is not a file of usual size", async ({ change }, { ws }) => {
  ws.sh("mkdir folder; mkfifo fifo; ln -s loop loop; touch huge file");
  truncateSync(ws.path("huge"), MAX_FILE_BYTES + 1);
  const cases = {
    folder: "is a folder",
    fifo: "named pipe",
    loop: "loop of",
    huge: "over 8 MiB",
    "file/x": "has a file where",
  };
  for (const [path, advice] of Object.entries(cases))
    await expect(change(ws, path)).rejects.toThrow(advice);
});

test("an edit of a missing file creates nothing", async ({ ws }) => {
  await expect(CHANGES[0].change(ws, "a/f")).rejects.toThrow("create it with write");
  expect(readdirSync(ws.dir)).toEqual([]);
});

test.for(["true", "ln f hard"])(
  "many sessions editing one file at once lose nothing (%s)",
  async (setUp, { ws }) => {
    const numbers = Array.from({ length: 30 }, (_, index) => index);
    ws.put("f", numbers.map((n) => `<${n}>\n`).join(""));
    ws.sh(`ln -s f soft; ${setUp}`);
    const edit = (n) =>
      ws.call(editTool, { path: n % 2 ? "f" : "soft", old_text: `<${n}>`, new_text: `done ${n}` });
    await Promise.all(numbers.map(edit));
    expect(ws.get("f")).toBe(numbers.map((n) => `done ${n}\n`).join(""));
  },
);

/** Makes calls in a process of its own, and returns what each said. */
function callApart(ws, calls, { shell = "", prelude = "" }) {
  const script = ws.script(`
    import { writeTool } from "./api/tools/write.ts";
    import { Workspace } from "./api/workspace/workspace.ts";
    ${prelude};
    const { dir, env, sessionDir } = ${JSON.stringify(ws)};
    const workspace = new Workspace({ sessionDir, getDir: () => dir, getEnv: () => env });
    const context = { ...${JSON.stringify(ws.context())}, workspace, signal: new AbortController().signal };
    const run = (args) => writeTool.prepare(args, context).run().then(({ text }) => text, ({ message }) => message);
    Promise.all(JSON.parse(require("node:fs").readFileSync(0)).map(run)).then((said) => console.log(JSON.stringify(said)));`);
  const input = JSON.stringify(calls);
  return JSON.parse(
    execFileSync("sh", ["-c", `${shell}\nexec "$@"`, "sh", process.execPath, script], { input }),
  );
}

test("a write that runs out of room loses nothing and leaves nothing", ({ ws }) => {
  ws.sh("echo old >f; echo old >g; ln g hard");
  const calls = ["f", "g", "new"].map((path) => ({ path, content: "x".repeat(100_000) }));
  for (const said of callApart(ws, calls, { shell: "ulimit -f 8" }))
    expect(said).toContain("was not changed");
  expect([ws.get("f"), ws.get("g"), readdirSync(ws.dir).sort()]).toEqual([
    "old\n",
    "old\n",
    ["f", "g", "hard"],
  ]);
});

test("a read-only file is refused, and a file in a read-only folder is changed", ({ ws }) => {
  ws.sh(
    "echo old >locked; chmod 444 locked; mkdir shut; echo old >shut/f; chmod 666 shut/f; chmod 555 shut",
  );
  ws.sh("chmod 777 . .. ../session");
  const calls = ["locked", "shut/f"].map((path) => ({ path, content: "new\n" }));
  const [refusal] = callApart(ws, calls, {
    prelude: "if (process.getuid() === 0) process.setuid(65534)",
  });
  ws.sh("chmod 755 shut");
  expect([refusal, ws.get("locked"), ws.get("shut/f")]).toEqual([
    expect.stringContaining("permission"),
    "old\n",
    "new\n",
  ]);
});

test("a file that is not UTF-8 is not overwritten with what read shows of it, and an edit says what it mixed", async ({
  ws,
}) => {
  ws.put("f", Buffer.from("café = 1\n", "latin1"));
  await expect(ws.call(writeTool, { path: "f", content: "caf\ufffd = 2\n" })).rejects.toThrow(
    "is not UTF-8",
  );
  expect((await ws.call(editTool, { path: "f", old_text: "1", new_text: "2" })).text).toBe(
    "Edited f at line 1.\n1\tcaf\ufffd = 2",
  );
  expect((await ws.call(editTool, { path: "f", old_text: "2", new_text: "é" })).text).toContain(
    "went in as UTF-8",
  );
});

test.for(["$HOME/x", `$\{HOME}/x`, "~/x"])("the path %s is in the home folder", (path, { ws }) => {
  const context = ws.context();
  expect(writeTool.prepare({ path, content: "" }, context).effects.writes).toEqual([
    `${context.workspace.env.HOME}/x`,
  ]);
});

const EIGHTY = Array.from({ length: 80 }, (_, index) => `line ${index + 1}\n`).join("");
const ELIDED = "line 1\n// ... rest of the code unchanged ...\n";

test.for([
  [writeTool, { content: ELIDED }, /Removed 79 lines of the 80.*put them back/],
  [editTool, { start_line: 1, end_line: 80, new_text: ELIDED }, /Removed 79 lines/],
  [editTool, { old_text: "line 2\nline 3\n", new_text: "# … existing code\n" }, /Removed 2 lines/],
  [writeTool, { content: "line 7\n" }, /Removed 79 lines of the 80 that it had\.$/],
  [writeTool, { content: `${EIGHTY}more\n` }, /bytes\)\.$/],
])("the result says how many lines went (%#)", async ([tool, args, said], { ws }) => {
  ws.put("f", EIGHTY);
  expect((await ws.call(tool, { path: "f", ...args })).text).toMatch(said);
});

test("an edit of many places shows only so much", async ({ ws }) => {
  ws.put("f", EIGHTY.repeat(10));
  const args = { path: "f", old_text: "line", new_text: "row", replace_all: true };
  const { text } = await ws.call(editTool, args);

  expect(text).toMatch(/^Edited f in 800 places.*\n1\trow 1\n.*\[More lines changed\.\]$/s);
  expect(text.length).toBeLessThan(1600);
});
