import { expect, test } from "vitest";
import { createPreview } from "../../api/session/preview.ts";

test.for([
  ["  two \t words\r\n\r\nand more ", "two words and more"],
  ["> quoted\n  > too\n\ntyped", "typed"],
  ["> only\n>> a quote\n>", "only a quote"],
  [" \n", ""],
  ["😀".repeat(80), "😀".repeat(80)],
  ["😀".repeat(81), `${"😀".repeat(80)}…`],
  ["word ".repeat(800_000), `${"word ".repeat(16)}…`],
])("a preview is the start of what was typed, on one line (%#)", ([text, preview]) => {
  expect(createPreview(text)).toBe(preview);
});
