import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceText } from "../../api/tools/replace-text.ts";
import { unifiedDiff } from "../../api/tools/unified-diff.ts";

const edit = (file, old_text, new_text, replace_all) =>
  replaceText(Buffer.from(file, "latin1"), { old_text, new_text, replace_all }).bytes.toString(
    "latin1",
  );
const runs = { seed: 7, numRuns: 3000 };

test.for([
  ["CRLF", "a\r\nb\r\n", "a\nb", "x\ny\nz", "x\r\ny\r\nz\r\n"],
  ["CRLF on a last line with no ending", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["mixed endings", "a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "A\nb\nc\nD", "A\r\nb\nc\r\nD\n"],
  [
    "mixed endings around a new line",
    "a\r\nb\nc\r\nd\n",
    "a\nb\nc\nd",
    "A\nn\nb\nc\nD",
    "A\r\nn\nb\nc\r\nD\n",
  ],
  ["LF, when the model writes CRLF", "a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"],
  ["a lone CR", "a\rb\n", "b", "c", "a\rc\n"],
  ["a byte-order mark", "\xef\xbb\xbfa\n", "a", "b", "\xef\xbb\xbfb\n"],
  ["Latin-1 bytes", "caf\xe9 a \xff\x00", " a ", " b ", "caf\xe9 b \xff\x00"],
  ["no final newline", "a\nb", "b", "c", "a\nc"],
  ["UTF-16LE", "\xff\xfea\0\r\0\n\0b\0", "a\nb", "é\nc", "\xff\xfe\xe9\0\r\0\n\0c\0"],
  ["UTF-16BE with a stray last byte", "\xfe\xff\0a\0b!", "b", "c", "\xfe\xff\0a\0c!"],
  ["dollar signs", "x", "x", "$& $$ $' $1", "$& $$ $' $1"],
])("an edit keeps %s", ([, file, old, given, expected]) => {
  expect(edit(file, old, given)).toBe(expected);
  expect(edit(file, old, given, true)).toBe(expected);
});

test("replace_all gives each place its own line ending", () => {
  expect(edit("a\r\nb\r\na\nb\n", "a\nb", "x\ny\nz", true)).toBe("x\r\ny\r\nz\r\nx\ny\nz\n");
});

test("CRLF spelled out can be changed", () => {
  expect(edit("a\r\nb\r\n", "\r\n", "\n", true)).toBe("a\nb\n");
});

test.for([
  ["a\nb\na\n", "a", /more than once \(line 1, 3\).*replace_all/],
  ["aaa", "aa", /more than once/],
  ["one\n\treturn 1;\n", "    return 1;", /not found. Part of it is at line 2/],
  ["caf\xe9", "caf\ufffd", /not UTF-8/],
  ["a", "b", /Read the file again/],
  ["new", "new", /are the same/],
])("%j, edited at %j, says what to do", ([file, old, advice]) => {
  expect(() => edit(file, old, "new")).toThrow(advice);
});

test("replace_all refuses to build a huge file", () => {
  expect(() => edit("a".repeat(30_000), "a", "b", true)).toThrow("occurs over");
  expect(() => edit("a".repeat(10_000), "a", "b".repeat(1e6), true)).toThrow("would insert over");
});

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
const words = textOf("a", "b", "\n", "é", "è", "😀", "😁", "$&");

test("any bytes around a match come out as they went in", () => {
  const bytes = fc.uint8Array().map((array) => Buffer.from(array).toString("latin1"));
  const property = fc.property(bytes, bytes, words, (head, tail, given) => {
    const edited = edit(`.${head}<old>${tail}`, "<old>", `<${given}>`);
    const middle = edited.slice(head.length + 1, edited.length - tail.length);
    expect(edited).toBe(`.${head}${middle}${tail}`);
    expect(Buffer.from(middle, "latin1").toString().replaceAll("\r\n", "\n")).toBe(`<${given}>`);
  });
  fc.assert(property, runs);
});

test("in every encoding and line ending, replace_all is a plain split and join", () => {
  const encoders = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ];
  const styles = fc.tuple(fc.constantFrom(...encoders), fc.constantFrom("\n", "\r\n"));
  const property = fc.property(
    fc.array(words, { minLength: 2 }),
    words,
    words,
    styles,
    (gaps, old, given, style) => {
      fc.pre(old !== "" && old !== given);
      const save = (text) => style[0](text.replaceAll("\n", style[1]));
      const text = `${gaps.join(old)}\n`;
      const { bytes } = replaceText(save(text), {
        old_text: old,
        new_text: given,
        replace_all: true,
      });
      return bytes.equals(save(text.split(old).join(given)));
    },
  );
  fc.assert(property, runs);
});

test("with mixed endings, changing words in place changes no ending", () => {
  const line = fc.tuple(textOf("a", "b"), textOf("a", "b"), fc.constantFrom("\n", "\r\n"));
  const property = fc.property(fc.array(line, { minLength: 1 }), (lines) => {
    const version = (which, ending) =>
      `<${lines.map((each) => each[which] + (ending ?? each[2])).join("")}>`;
    fc.pre(version(0) !== version(1));
    return edit(version(0), version(0, "\n"), version(1, "\n")) === version(1);
  });
  fc.assert(property, runs);
});

test("a diff turns the old text into the new", async () => {
  const text = fc.string({
    unit: fc.constantFrom("a\n", "b\n", "\n", "c"),
    maxLength: 20,
    size: "max",
  });
  const property = fc.asyncProperty(text, text, text, text, async (head, old, given, tail) => {
    const [before, after] = [head + old + tail, head + given + tail];
    expect(applyPatch(before, await unifiedDiff("f", before, after))).toBe(after);
  });
  await fc.assert(property, { ...runs, numRuns: 1000 });
});

test("the diff of a wholly rewritten large file is cut", async () => {
  const version = (word) =>
    Array.from({ length: 50_000 }, (_, index) => `${word} ${index}\n`).join("");
  const diff = await unifiedDiff("f", version("old"), version("new"));
  expect(diff.length).toBeLessThan(66_000);
  expect(diff).toMatch(/\[The diff is cut here\.\]\n$/);
});
