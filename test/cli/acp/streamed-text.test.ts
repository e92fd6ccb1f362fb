import { expect, test } from "vitest";
import { StreamedText } from "../../../cli/acp/streamed-text.ts";

test.each([
  [
    "more text",
    [
      [0, "ab"],
      [2, "c"],
      [0, "abc"],
    ],
    ["m:ab", "m:c"],
  ],
  [
    "all of it again, after a reconnection",
    [
      [0, "ab"],
      [0, "abcd"],
    ],
    ["m:ab", "m:cd"],
  ],
  [
    "a retry that starts alike",
    [
      [0, "ab"],
      [0, ""],
      [0, "a"],
      [1, "bc"],
    ],
    ["m:ab", "m:c"],
  ],
  [
    "a retry that differs",
    [
      [0, "ab"],
      [0, ""],
      [0, "x"],
      [1, "y"],
    ],
    ["m:ab", "m-1:\n\nx", "m-1:y"],
  ],
  [
    "a logged reply that was trimmed",
    [
      [0, "\n\nab\n"],
      [0, "ab"],
    ],
    ["m:\n\nab\n"],
  ],
])("nothing is shown twice or lost with %s", (_, writes, expected) => {
  const text = new StreamedText("m", "agent_message_chunk");

  const updates = writes.flatMap(([offset, piece]) => text.write(offset, piece));

  expect(updates.map(({ messageId, content }) => `${messageId}:${content.text}`)).toEqual(expected);
});
