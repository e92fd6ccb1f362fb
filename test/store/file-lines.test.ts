import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readFileLines } from "../../api/store/file-lines.ts";
import { scratchFolder } from "../support/folders.ts";

/** Around the size of one read, and of twice that. */
const LENGTHS = [0, 1, 10_922, 32_767, 32_768, 32_769, 65_535, 65_536, 140_000];

test("lines of any length are found at their offsets, with or without a last line feed", () => {
  const line = fc
    .tuple(fc.constantFrom("a", "€"), fc.constantFrom(...LENGTHS))
    .map(([character, length]) => character.repeat(length));

  const property = fc.property(fc.array(line, { maxLength: 5 }), fc.boolean(), (texts, readsOn) => {
    const content = texts.join("\n");
    const size = Buffer.byteLength(content);

    const fd = openSync(join(scratchFolder({ lines: content }), "lines"), "r");
    const found = [...readFileLines(fd, 0, readsOn ? Number.MAX_SAFE_INTEGER : size)];
    closeSync(fd);

    let end = 0;
    const expected = texts.map((text, index) => {
      const start = end;
      const terminated = index < texts.length - 1;
      end += Buffer.byteLength(text) + Number(terminated);
      return { text, start, end, terminated };
    });
    expect(found).toEqual(expected.filter(({ start, end }) => end > start));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
