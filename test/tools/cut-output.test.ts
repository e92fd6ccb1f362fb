import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { joinEnds } from "../../api/base/truncate.ts";
import { blobPath } from "../../api/store/blobs.ts";
import { cutOutput } from "../../api/tools/cut-output.ts";
import { test } from "./workspace.ts";

test("a result within the limit is left alone", ({ ws }) => {
  const result = { text: "x".repeat(10_000) };
  expect(cutOutput(result, ws.context())).toBe(result);
});

test("a longer one keeps both ends and names the whole", ({ ws }) => {
  const text = `first\n${"middle\n".repeat(5000)}last`;
  const cut = cutOutput({ text, error: true }, ws.context());
  const path = blobPath(ws.sessionDir, cut.outputId);
  expect(cut).toMatchObject({
    error: true,
    text: expect.stringMatching(/^first\n(middle\n)+\[.*\]\n(middle\n)+last$/),
  });
  expect(cut.text).toContain(path);
  expect(cut.text.length).toBeLessThanOrEqual(10_000);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("when the whole cannot be saved, the model still gets both ends", ({ ws }) => {
  ws.put("../session/blobs", "in the way");
  const cut = cutOutput({ text: `a${"x".repeat(20_000)}z` }, ws.context());
  expect(cut.text).toMatch(/^ax+\n\[.*not saved.*\]\nx+z$/);
  expect(cut.outputId).toBeUndefined();
});

test("no cut passes the limit or splits a character", () => {
  const text = fc.string({ unit: fc.constantFrom("😀", "a", "\n"), maxLength: 100, size: "max" });
  const property = fc.property(text, fc.nat(80), (whole, limit) => {
    const cut = joinEnds(whole, "cut", whole, limit);
    return cut.length <= limit && cut.isWellFormed();
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
