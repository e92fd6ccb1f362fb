import fc from "fast-check";
import { expect, test } from "vitest";
import { plainText, Screen } from "../../api/tools/terminal-text.ts";

test.for([
  ["a redrawn line", "10%\r50%\r100%\ndone\n", "100%\ndone\n"],
  ["a shorter frame", "waiting\rok", "okiting"],
  ["an erased line", "waiting\r\x1b[Kok\n", "ok\n"],
  ["a spinner", "|\b/\b-\bok", "ok"],
  ["a move to the first column", "1/9\x1b[2K\x1b[1G9/9", "9/9"],
  ["two bars at once", "a 1\nb 1\n\x1b[2Aa 9\nb 9\nend\n", "a 9\nb 9\nend\n"],
  ["a block that is cleared", "top\na\nb\n\x1b[2F\x1b[Jc\n", "top\nc\n"],
  ["a cleared screen", "error\n\x1b[2J\x1b[Hnext\n", "error\nnext\n"],
  ["CRLF, tabs and colours", "\x1b[31ma\x1b[0m\tb\r\nc\r\r\n", "a\tb\nc\n"],
])("%s reads as it would in a terminal", ([, output, text]) => {
  expect(plainText(output)).toBe(text);
});

test("where the output is split makes no difference", () => {
  const parts = fc.array(fc.constantFrom("ab", "\n", "\r", "\x1b[K", "\x1b[1A", "\x1b[32m"));
  const property = fc.property(parts, fc.nat(30), (list, at) => {
    const output = list.join("");
    const screen = new Screen();
    const text = screen.write(output.slice(0, at)) + screen.write(output.slice(at)) + screen.end();
    return text === plainText(output);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
