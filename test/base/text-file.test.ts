import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeHandWrittenText, decodeText } from "../../api/base/text-file.ts";

test("any text survives each Unicode encoding and line end", () => {
  const lines = fc.array(fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(lines, fc.constantFrom("\n", "\r\n", "\r"), (parts, end) => {
      const marked = `\ufeff${parts.join(end)}`;
      const saved = [
        Buffer.from(parts.join(end)),
        Buffer.from(marked),
        Buffer.from(marked, "utf16le"),
        Buffer.from(marked, "utf16le").swap16(),
      ];
      for (const bytes of saved) expect(decodeText(bytes)).toBe(parts.join("\n"));
    }),
    { seed: 1 },
  );
});

test("any bytes decode, and are left as they were", () => {
  fc.assert(
    fc.property(fc.constantFrom([], [0xfe, 0xff], [0xff, 0xfe]), fc.uint8Array(), (mark, rest) => {
      const bytes = Uint8Array.from([...mark, ...rest]);
      expect(decodeText(bytes)).not.toContain("\r");
      expect([...bytes]).toEqual([...mark, ...rest]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("one bad byte does not garble a UTF-8 file", () => {
  expect(decodeText(Buffer.concat([Buffer.from("é"), Buffer.from([0xff])]))).toBe("é\ufffd");
});

test.each([
  ["Windows-1252", Buffer.from("Gr\xfc\xdfe, \x84Spa\xdf\x93", "latin1"), "Grüße, „Spaß“"],
  ["UTF-16 with no mark", Buffer.from("Grüße\r\n", "utf16le"), "Grüße\n"],
  ["big-endian UTF-16 with no mark", Buffer.from("Grüße", "utf16le").swap16(), "Grüße"],
  ["UTF-8 with one bad byte", Buffer.from([0xc3, 0xa9, 0xff]), "é\ufffd"],
])("%s is read from what a person wrote by hand", (_, bytes, text) => {
  expect(decodeHandWrittenText(bytes)).toBe(text);
});

test("the encoding of other files is not guessed", () => {
  expect(decodeText(Buffer.from("Gr\xfcn", "latin1"))).toBe("Gr\ufffdn");
});
