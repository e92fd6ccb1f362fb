import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { editTool } from "../../api/tools/edit.ts";
import { globTool } from "../../api/tools/glob.ts";
import { grepTool } from "../../api/tools/grep.ts";
import { readTool } from "../../api/tools/read.ts";
import { writeTool } from "../../api/tools/write.ts";
import { lacksSandbox } from "../support/sandbox.ts";
import { test } from "./workspace.ts";

const SANDBOXED = { setup: { sandbox: "workspace" } };

/** Returns what the model is told, whether the call works or fails. */
const tell = (ws, tool, args, options = SANDBOXED) =>
  ws.call(tool, args, options).then(
    ({ text }) => text,
    ({ message }) => message,
  );

test.for([
  ["read", readTool, { path: "out/diary" }],
  ["read of a link", readTool, { path: "link" }],
  ["read of a near name", readTool, { path: "~/private/Diary" }],
  ["read of a folder", readTool, { path: "out" }],
  ["grep", grepTool, { pattern: "secret", path: "out" }],
  ["grep by a glob", grepTool, { pattern: "secret", glob: "out/*" }],
  ["glob", globTool, { pattern: "out/*" }],
  ["edit", editTool, { path: "link", old_text: "secret", new_text: "x" }],
  ["write", writeTool, { path: "link", content: "x" }],
  ["write in a new folder", writeTool, { path: "out/new/f", content: "x" }],
])("%s is refused outside the sandbox, whatever is there", async ([, tool, args], { ws }) => {
  ws.sh("ln -s ~/private out; ln -s ~/private/diary link");
  const withNothing = await tell(ws, tool, args);
  ws.put("../home/private/diary", "secret\n");

  expect(withNothing).toMatch(/^The sandbox may not/);
  expect(await tell(ws, tool, args)).toBe(withNothing);
  expect(ws.sh("cd ~/private; ls; cat diary")).toBe("diary\nsecret\n");
  expect(await tell(ws, tool, args, {})).not.toBe(withNothing);
});

test("an approval's preview does not show what is outside", async ({ ws }) => {
  ws.put("../home/diary", "secret\n");
  const call = writeTool.prepare({ path: "~/diary", content: "x" }, ws.context(SANDBOXED));
  await expect(call.preview()).rejects.toThrow("The sandbox may not write");
});

test("the folder can be changed, but not its .git, and not by a read-only session", async ({
  ws,
}) => {
  const write = (path, sandbox) =>
    tell(ws, writeTool, { path, content: "x" }, { setup: { sandbox } });

  expect(await write("a/f", "workspace")).toContain("Created a/f");
  expect(await write("a/.git/hooks/pre-commit", "workspace")).toContain("may not write");
  expect(await write("a/f", "read_only")).toContain("read-only");
  expect(readdirSync(ws.path("a"))).toEqual(["f"]);
  expect(await tell(ws, readTool, { path: "a/f" }, { setup: { sandbox: "read_only" } })).toBe("x");
});

test("a folder that is swapped for a link again and again leads nowhere outside", async ({
  ws,
}) => {
  ws.put("../home/private/f", "secret\n");
  ws.put("real/f", "plain\n");
  ws.sh("ln -s ~/private fake");
  const swap = `const { renameSync, rmSync } = require("fs");
    const move = (from, to) => { try { renameSync(from, to); } catch { rmSync(to, { recursive: true, force: true, maxRetries: 9 }); move(from, to); } };
    console.log("ready");
    for (;;) for (const name of ["real", "fake"]) { move(name, "door"); move("door", name); }`;
  const swapper = spawn(process.execPath, ["-e", swap], { cwd: ws.dir });
  const exited = once(swapper, "exit");
  await once(swapper.stdout, "data");

  const told = [];
  try {
    for (let round = 0; round < 150; round++) {
      told.push(await tell(ws, readTool, { path: "door/f" }));
      told.push(await tell(ws, writeTool, { path: "door/f", content: `${round}\n` }));
    }
  } finally {
    swapper.kill("SIGKILL");
    await exited;
  }

  expect(told.join()).not.toContain("secret");
  expect(ws.sh("cd ~/private; ls -A; cat f")).toBe("f\nsecret\n");
});

test("a link that leaves the sandbox and comes back tells nothing of what it passed", async ({
  ws,
}) => {
  ws.put("f", "plain\n");
  ws.sh("ln -s ../home/private/../../project/f detour; ln -s loop loop");
  const withNothing = await tell(ws, readTool, { path: "detour" });
  ws.put("../home/private/diary", "secret\n");

  expect([withNothing, await tell(ws, readTool, { path: "detour" })]).toEqual([
    "plain\n",
    "plain\n",
  ]);
  expect(await tell(ws, readTool, { path: "loop" })).toContain("loop of symbolic links");
});

test.skipIf(lacksSandbox)(
  "a search inside the sandbox keeps to .gitignore, and follows no link out",
  async ({ ws }) => {
    for (const name of ["src/a", "build/b", "../home/diary"]) ws.put(name, "needle\n");
    ws.sh("git init -q; echo build >.gitignore; ln -s ~ out; ln -s ~/diary link");
    const context = ws.context(SANDBOXED);
    const search = async (tool, args) => (await tool.prepare(args, context).run()).text;

    try {
      expect(await search(grepTool, { pattern: "needle" })).toBe("src/a:1:needle");
      expect(await search(globTool, { pattern: "*" })).toBe(".gitignore\nsrc/a");

      await search(writeTool, { path: "/tmp/scratch/f", content: "needle\n" });
      expect(await search(grepTool, { pattern: "needle", path: "/tmp/scratch" })).toBe(
        "/tmp/scratch/f:1:needle",
      );
    } finally {
      await context.workspace.close();
    }
  },
);
