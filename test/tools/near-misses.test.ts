import { expect } from "vitest";
import { editTool } from "../../api/tools/edit.ts";
import { createExecuteTool } from "../../api/tools/execute.ts";
import { grepTool } from "../../api/tools/grep.ts";
import { readTool } from "../../api/tools/read.ts";
import { test } from "./workspace.ts";

const messageOf = (call) =>
  call.then(
    ({ text }) => text,
    ({ message }) => message,
  );

test.for([
  ["Screenshot at 9.05.11\u202fAM.png", "Screenshot at 9.05.11 AM.png"],
  ["cafe\u0301/menu.txt", "caf\u00e9/menu.txt"],
  ["Bob\u2019s \u2013 notes", "Bob's - notes"],
  ["Docs/README.md", "docs/readme.md"],
  ["trailing ", "trailing"],
  ["src/button.tsx", "src/button.ts"],
])("the name %j is offered for %j", async ([name, path], { ws }) => {
  ws.put(name, "text\n");

  for (const [tool, args] of [
    [readTool, {}],
    [grepTool, { pattern: "text" }],
    [editTool, { old_text: "text", new_text: "x" }],
  ]) {
    const message = await messageOf(ws.call(tool, { path, ...args }));
    expect(JSON.parse(/Did you mean (".*")\?$/.exec(message)[1])).toBe(name);
  }
});

test("a folder is offered for a command, and nothing for a name that is far off", async ({
  ws,
}) => {
  ws.put("Server/main.go", "");

  const run = ws.call(createExecuteTool(), { command: "ls", cwd: "server" });
  expect(await messageOf(run)).toContain('Did you mean "Server"?');
  expect(await messageOf(ws.call(readTool, { path: "Server/other.go" }))).toMatch(/the path\.$/);
});

test.for([
  ["a\u00a0= 1;", "a = 1;"],
  ["say(\u201chi\u201d) \u2014 now", 'say("hi") - now'],
  ["zero\u200bwidth", "zerowidth"],
  ["e\u0301te\u0301", "\u00e9t\u00e9"],
  ["\tif (a) {  \n\t\tb();", "  if (a) {\n    b();"],
])("the text %j is quoted for %j, and the quote works", async ([actual, old_text], { ws }) => {
  ws.put("f", `first\r\n${actual.replaceAll("\n", "\r\n")}\r\nlast\r\n`);

  const message = await messageOf(ws.call(editTool, { path: "f", old_text, new_text: "x" }));
  const quote = JSON.parse(/at line 2,.*the file has: (".*")$/.exec(message)[1]);
  await ws.call(editTool, { path: "f", old_text: quote, new_text: "x" });

  expect(ws.get("f")).toBe("first\r\nx\r\nlast\r\n");
});

test("old_text that was copied with its line numbers is recognised", async ({ ws }) => {
  ws.put("f", "one\ntwo\n");
  const edit = ws.call(editTool, { path: "f", old_text: "1\tone\n2\ttwo", new_text: "x" });
  await expect(edit).rejects.toThrow("Leave out the number and the tab");
});
