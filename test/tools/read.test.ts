import { truncateSync } from "node:fs";
import fc from "fast-check";
import sharp from "sharp";
import { expect } from "vitest";
import { readTool } from "../../api/tools/read.ts";
import { test } from "./workspace.ts";

const small = { config: { max_tool_output_chars: 500 } };

test.for([
  ["plain text", "a\nb\n", "a\nb\n"],
  ["a byte-order mark and CRLF", "\ufeffa\r\nb", "a\nb"],
  ["UTF-16", Buffer.from("\ufeffé\r\n", "utf16le"), "é\n"],
  ["bytes that are not UTF-8", Buffer.from("caf\xe9", "latin1"), "caf\ufffd"],
  ["a stray NUL", "an ordinary line of text\0", "an ordinary line of text\ufffd"],
  ["nothing", "", "[The file is empty.]"],
  [
    "binary data",
    Buffer.from([0x7f, 0x45, 0]),
    expect.stringContaining("binary file of 3 bytes, starting 7f 45 00."),
  ],
  ["SVG", "<svg/>", "<svg/>"],
])("a file named a.png that holds %s is read by its content", async ([, content, text], { ws }) => {
  ws.put("a.png", content);
  expect(await ws.call(readTool, { path: "a.png" })).toEqual({ text });
});

test.for([
  [{ start_line: 2, end_line: 3 }, "2\t2\n3\t3\n[Lines 2-3 of 5. Go on with start_line=4.]"],
  [{ start_line: "5", end_line: 99 }, "5\t5\n[Lines 5-5 of 5.]"],
  [{ offset: 2, limit: 2 }, "2\t2\n3\t3\n[Lines 2-3 of 5. Go on with start_line=4.]"],
  [{ offset: 0, limit: "1" }, "1\t1\n[Lines 1-1 of 5. Go on with start_line=2.]"],
  [{ offset: 4 }, "4\t4\n5\t5\n[Lines 4-5 of 5.]"],
  [{ start_line: 4, limit: 1 }, "4\t4\n[Lines 4-4 of 5. Go on with start_line=5.]"],
  [
    { startLine: 2, endLine: 2, offset: 0, limit: 2000 },
    "2\t2\n[Lines 2-2 of 5. Go on with start_line=3.]",
  ],
  [{ limit: 2000 }, "1\n2\n3\n4\n5\n"],
  [{ start_line: 0, end_line: -1 }, "1\n2\n3\n4\n5\n"],
])("the range %j", async ([range, text], { ws }) => {
  ws.sh("seq 5 >f");
  expect(await ws.call(readTool, { path: "f", ...range })).toEqual({ text });
});

test.for([
  [{ path: "f", start_line: 6 }, "from 1 to 5"],
  [{ path: "f", start_line: 3, end_line: 2 }, "before start_line"],
  [{ path: "f", offset: -2 }, "execute tail"],
  [{ path: "f", offset: 2, start_line: 3 }, "Give start_line alone"],
  [{ path: "f", lines: 3 }, "Call read(path, start_line?, end_line?) again."],
  [{ path: "gone" }, "does not exist. Check the path"],
  [{ path: "fifo" }, "named pipe"],
  [{ path: "/dev/zero" }, "is a device"],
  [{ path: "a\0b" }, "NUL"],
  [{ path: "n".repeat(5000) }, "too long a name"],
])("a bad read says what to do (%#)", async ([args, advice], { ws }) => {
  ws.sh("seq 5 >f; mkfifo fifo");
  await expect(ws.call(readTool, args)).rejects.toThrow(advice);
});

test("following the footers gives every line once, within the limit", async ({ ws }) => {
  const line = fc.string({ unit: fc.constantFrom("a", "€", "😀"), maxLength: 60, size: "max" });
  const file = fc.tuple(
    fc.array(line, { minLength: 30, maxLength: 80 }),
    fc.constantFrom("\n", "\r\n"),
  );
  const property = fc.asyncProperty(file, async ([lines, ending]) => {
    ws.put("f", lines.join(ending) + ending);
    let seen = "";
    for (let start_line = 1; start_line; ) {
      const { text } = await ws.call(readTool, { path: "f", start_line }, small);
      expect(text.length).toBeLessThanOrEqual(500);
      seen += `${text.replace(/\n\[Lines .*$/, "")}\n`;
      start_line = /start_line=(\d+)/.exec(text)?.[1];
    }
    expect(seen).toBe(lines.map((line, at) => `${at + 1}\t${line}\n`).join(""));
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

test("a line deep in a large file is found, with characters that straddle reads whole", async ({
  ws,
}) => {
  const lines = Array.from({ length: 300_000 }, (_, index) => `€€€${index + 1}\n`);
  ws.put("f", "€".repeat(2e6) + lines.join(""));
  const { text } = await ws.call(
    readTool,
    { path: "f", start_line: 200_000 },
    { config: { max_tool_output_chars: 3e6 } },
  );
  expect(text).toMatch(/^200000\t€€€200000\n.*\[Lines 200000-300000 of 300000\.\]$/s);
  expect(text).not.toContain("\ufffd");
});

test("the first page of a 100 GB file comes without reading the rest", async ({ ws }) => {
  ws.sh("seq 10000 >f");
  truncateSync(ws.path("f"), 100e9);
  expect((await ws.call(readTool, { path: "f" })).text).toMatch(
    /^1\t1\n2\t2\n.*\[Lines 1-\d+\. Go on with/s,
  );
});

test("a huge line is cut, with a command that gives the next part", async ({ ws }) => {
  const long = Array.from({ length: 5000 }, (_, index) => `é${index}`).join();
  ws.put("FILE", `${long}\nnext\n`);
  const { text } = await ws.call(readTool, { path: "FILE" }, small);
  const [, start, command] = /^1\t(.*)\n.*execute: (.*)\. Go on with start_line=2/.exec(text);
  expect((start + ws.sh(command)).slice(0, 450)).toBe(long.slice(0, 450));
});

test("a folder is listed, odd names quoted, within the limit", async ({ ws }) => {
  for (const name of ["b", "a/x", "new\nline"]) ws.put(name, "");
  expect((await ws.call(readTool, { path: "." })).text).toBe('"new\\nline"\na/\nb');
  for (let n = 0; n < 200; n++) ws.put(`file-${n}`, "");
  const { text } = await ws.call(readTool, { path: "." }, small);
  expect([text.length <= 500, text.endsWith("Find them with glob.]")]).toEqual([true, true]);
});

test("an image is known by its content, and shown only to a model that can see", async ({ ws }) => {
  const create = { width: 40, height: 30, channels: 3, background: "red" };
  const jpeg = await sharp({ create }).jpeg().toBuffer();
  ws.put("a.txt", jpeg);
  const { images } = await ws.call(readTool, { path: "a.txt" });
  expect(images).toMatchObject([{ mime: "image/jpeg", width: 40, height: 30, name: "a.txt" }]);
  await expect(ws.call(readTool, { path: "a.txt" }, { vision: false })).rejects.toThrow(
    "cannot see images",
  );
  ws.put("cut.jpg", jpeg.subarray(0, 40));
  await expect(ws.call(readTool, { path: "cut.jpg" })).rejects.toThrow("damaged");
  truncateSync(ws.path("a.txt"), 3e9);
  await expect(ws.call(readTool, { path: "a.txt" })).rejects.toThrow("smaller copy");
});
