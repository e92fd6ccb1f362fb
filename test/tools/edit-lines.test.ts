import fc from "fast-check";
import { expect } from "vitest";
import { editTool } from "../../api/tools/edit.ts";
import { replaceLines } from "../../api/tools/replace-lines.ts";
import { test } from "./workspace.ts";

test.for([
  ["a line", "a\nb\nc\n", 2, 2, "x", "a\nx\nc\n"],
  ["a line, by text that ends its own", "a\nb\nc\n", 2, 2, "x\n", "a\nx\nc\n"],
  ["a line by a blank one", "a\nb\nc\n", 2, 2, "\n", "a\n\nc\n"],
  ["lines by nothing", "a\nb\nc\n", 1, 2, "", "c\n"],
  ["CRLF lines", "a\r\nb\r\nc\r\n", 2, 2, "x\ny", "a\r\nx\r\ny\r\nc\r\n"],
  ["LF lines, when the model writes CRLF", "a\nb\n", 1, 1, "x\r\ny\r\n", "x\ny\nb\n"],
  ["lines with mixed endings", "a\r\nb\nc\r\nd\n", 1, 3, "a\nn\nb\nc", "a\r\nn\nb\nc\r\nd\n"],
  ["a last line with no ending", "a\r\nb", 2, 2, "x\ny\n", "a\r\nx\r\ny"],
  ["a last line with no ending by nothing", "a\nb", 2, 2, "", "a\n"],
  ["a line with a lone CR", "a\rb\nc\n", 1, 1, "x", "x\nc\n"],
  ["the line after a byte-order mark", "\xef\xbb\xbfa\nb\n", 1, 1, "x", "\xef\xbb\xbfx\nb\n"],
  ["a line among Latin-1 bytes", "\xe9\nb\n\xff", 2, 2, "$&", "\xe9\n$&\n\xff"],
  ["a UTF-16 line", "\xff\xfea\0\r\0\n\0b\0", 1, 1, "é", "\xff\xfe\xe9\0\r\0\n\0b\0"],
])(
  "replacing %s changes no other byte",
  async ([, file, start_line, end_line, new_text, expected], { ws }) => {
    ws.put("f", Buffer.from(file, "latin1"));
    const call = editTool.prepare({ path: "f", start_line, end_line, new_text }, ws.context());
    expect(call.effects).toEqual({ writes: [ws.path("f")] });
    const shown = await call.preview();
    expect(ws.get("f", "latin1")).toBe(file);
    expect((await call.run()).diff).toBe(shown);
    expect(ws.get("f", "latin1")).toBe(expected);
  },
);

test.for([
  [{ start_line: 2, end_line: 2, new_text: "x" }, "Edited f: line 2 replaced by line 2."],
  [
    { start_line: 1, end_line: 1, new_text: "x\ny" },
    "Edited f: line 1 replaced by lines 1-2. Line 2 is now line 3.",
  ],
  [{ old_text: "", start_line: 2, end_line: 3, new_text: "" }, "Edited f: lines 2-3 deleted."],
  [{ old_text: "a", start_line: 2, end_line: 3, new_text: "x" }, "Edited f at line 3."],
  [{ old_text: "b", start_line: 0, end_line: 0, new_text: "x" }, "Edited f at line 2."],
])("%j says where the lines are now", async ([args, text], { ws }) => {
  ws.put("f", "a\nb\na\n");
  expect((await ws.call(editTool, { path: "f", ...args })).text.split("\n")[0]).toBe(text);
});

test.for([
  [{}, "Give old_text, or start_line and end_line"],
  [{ start_line: 1 }, "Give both"],
  [{ start_line: 0, end_line: 1 }, "Give both"],
  [{ start_line: 2, end_line: 1 }, "Give both"],
  [{ start_line: 2, end_line: 4 }, "ends at line 3"],
  [{ start_line: 1, end_line: 1, new_text: "a\n" }, "already hold"],
  [{ start_line: 3, end_line: 3, new_text: "caf\ufffd!" }, "not UTF-8"],
  [{ start_line: 1, end_line: 1, old_text: "b" }, "not in those lines, but at line 2"],
])("%j is refused, and changes nothing", async ([args, advice], { ws }) => {
  ws.put("f", Buffer.from("a\nb\ncaf\xe9\n", "latin1"));
  await expect(ws.call(editTool, { path: "f", new_text: "x", ...args })).rejects.toThrow(advice);
  expect(ws.get("f", "latin1")).toBe("a\nb\ncaf\xe9\n");
});

test("whatever the lines around a range hold, they come out as they went in", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\xe9", "\r", " "), maxLength: 4 });
  const lines = fc.array(text.map((line) => `${line}\n`));
  const fresh = fc.array(fc.constantFrom("x", "", "y"), { minLength: 1 });
  const property = fc.property(lines, lines, lines, fresh, (head, old, tail, given) => {
    const file = Buffer.from([...head, "old\n", ...old, ...tail].join(""), "latin1");
    const range = { first: head.length + 1, last: head.length + 1 + old.length };
    const edited = replaceLines(file, range, `${given.join("\n")}\n`).bytes.toString("latin1");
    const middle = edited.slice(head.join("").length, edited.length - tail.join("").length);
    expect(edited).toBe([...head, middle, ...tail].join(""));
    expect(middle.split(/\r?\n/)).toEqual([...given, ""]);
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});
