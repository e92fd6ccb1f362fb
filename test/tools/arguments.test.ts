import { expect } from "vitest";
import * as z from "zod";
import { editTool } from "../../api/tools/edit.ts";
import { createExecuteTool } from "../../api/tools/execute.ts";
import { globTool } from "../../api/tools/glob.ts";
import { grepTool } from "../../api/tools/grep.ts";
import { readTool } from "../../api/tools/read.ts";
import { defineTool } from "../../api/tools/tool.ts";
import { writeTool } from "../../api/tools/write.ts";
import { test } from "./workspace.ts";

const echo = (parameters) =>
  defineTool({
    name: "echo",
    description: "",
    parameters,
    run: async (args) => ({ text: JSON.stringify(args) }),
  });
const sample = echo(
  z.object({
    path: z.string(),
    n: z.int().optional(),
    on: z.boolean().optional(),
    list: z.array(z.string()).optional(),
  }),
);

test("the six core schemas fit in 2.3 KB and hold no noise", () => {
  const json = JSON.stringify(
    [createExecuteTool(), readTool, writeTool, editTool, grepTool, globTool].map((t) => t.spec()),
  );
  expect(json.length).toBeLessThan(2300);
  expect(json).not.toMatch(/\$schema|9007199254740991|"pattern":"/);
  expect(grepTool.spec().parameters.properties.pattern).toEqual({ type: "string" });
  expect(echo(z.object({ a: z.string().regex(/^a/) })).spec().parameters.properties.a).toEqual({
    type: "string",
  });
});

test.for([
  [
    { path: "a", n: "12" },
    { path: "a", n: 12 },
  ],
  [{ path: "a", n: null, on: "", other: null }, { path: "a" }],
  [
    { path: "a", on: "False" },
    { path: "a", on: false },
  ],
  [
    { path: "a", list: '["x"]' },
    { path: "a", list: ["x"] },
  ],
  [{ path: 404 }, { path: "404" }],
  [{ file_path: "a", description: "why" }, { path: "a" }],
])("a slip with a plain meaning is mended: %j", async ([given, meant], { ws }) => {
  expect(JSON.parse((await ws.call(sample, given)).text)).toEqual(meant);
});

test.for([
  [{}, "path is missing"],
  [{ path: null }, "path is missing"],
  [{ path: "a", n: "many" }, "expected number"],
  [{ path: "a", offset: 3 }, "there is no argument offset"],
  [{ path: "a", constructor: 3 }, "there is no argument constructor"],
  [{ path: "a", file_path: "b" }, "path is given twice"],
])("any other is refused with the right call: %j", async ([given, fault], { ws }) => {
  await expect(ws.call(sample, given)).rejects.toThrow(fault);
  await expect(ws.call(sample, given)).rejects.toThrow("Call echo(path, n?, on?, list?) again.");
});

test("a tool that takes any arguments gets them all", async ({ ws }) => {
  expect((await ws.call(echo(z.looseObject({})), { a: 1 })).text).toBe('{"a":1}');
});

test("effects hold absolute paths, with ~ expanded", ({ ws }) => {
  const effects = (tool, args) => tool.prepare(args, ws.context()).effects;
  expect(effects(readTool, { path: "~/.ssh/id" })).toEqual({ reads: [`${ws.home}/.ssh/id`] });
  expect(effects(writeTool, { file_path: "a/../../b", content: "" })).toEqual({
    writes: [`${ws.root}/b`],
  });
  expect(effects(editTool, { path: "~x", old_text: "a", new_text: "" })).toEqual({
    writes: [ws.path("~x")],
  });
  expect(effects(grepTool, { pattern: "x" })).toEqual({ reads: [ws.dir] });
  expect(effects(globTool, { pattern: "~/.ssh/*" })).toEqual({ reads: [`${ws.home}/.ssh`] });
  expect(effects(createExecuteTool(), { command: "ls", cwd: "~" })).toEqual({
    command: "ls",
    cwd: ws.home,
  });
});
