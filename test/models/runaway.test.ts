import { expect, test } from "vitest";
import { delta, ended, events, listen, rawHost, sse } from "./raw-host.ts";
import { rigAt } from "./rig.ts";

/** A host that sends `first`, and then `next()` again and again until its client hangs up. */
async function endlessHost(first, next, { everyMs = 0 } = {}) {
  let requests = 0;
  const { root } = await listen((_, response) => {
    requests++;
    response.write(first);
    const timer = setInterval(() => response.write(next()), everyMs);
    response.on("close", () => clearInterval(timer));
  });
  return { root, requests: () => requests };
}

const SENTENCE = "I will now fix the file. ";
const PARAGRAPH = Array.from({ length: 150 }, (_, index) => `step ${index}. `);
const toolCall = (fields) => sse(delta({ tool_calls: [fields] }));

test.each([
  ["a sentence", "", sse(delta({ content: SENTENCE }))],
  ["one character", "", sse(delta({ content: "\n\n\n\n" }))],
  ["a paragraph", "", sse(...PARAGRAPH.map((content) => delta({ content })))],
  ["a thought", "", sse(delta({ reasoning_content: SENTENCE }))],
  ["a call", "", toolCall({ index: 0, function: { name: "read", arguments: '{"path":"a"}' } })],
  [
    "a call's arguments",
    toolCall({ index: 0, function: { name: "read", arguments: '{"path":"' } }),
    toolCall({ index: 0, function: { arguments: "../a/" } }),
  ],
  [
    "a sentence from Anthropic",
    events({ type: "content_block_start", index: 0, content_block: { type: "text", text: "" } }),
    events({ type: "content_block_delta", index: 0, delta: { text: SENTENCE } }),
    "anthropic",
  ],
])(
  "%s that repeats without end is cut, and asked for once more",
  async (_, first, frames, api = "openai") => {
    const host = await endlessHost(first, () => frames.repeat(20));
    const { ask, shown } = rigAt(host.root, { api });

    await expect(ask()).rejects.toMatchObject({
      code: "bad_reply",
      message: expect.stringContaining("repeats itself"),
    });
    expect([host.requests(), shown]).toEqual([2, { text: "", reasoning: "" }]);
  },
);

test("a long table, and a repetition that ends, are kept whole", async () => {
  const rows = Array.from({ length: 3000 }, (_, index) => `| row | ${index} | same | same |\n`);
  const pieces = [...Array(400).fill(SENTENCE), ...rows];
  const host = await rawHost(sse(...pieces.map((content) => delta({ content }))) + ended());

  expect((await rigAt(host.url).ask()).message.text).toBe(pieces.join(""));
});

test.each([
  ["comments after a token", sse(delta({ content: "Hi" })), ": keep-alive\n\n"],
  ["empty deltas after a token", sse(delta({ content: "Hi" })), sse(delta({ content: "" }))],
  ["pings before any token", "", events({ type: "ping" })],
])("%s do not outlast read_timeout", async (_, first, keepAlive) => {
  const host = await endlessHost(first, () => keepAlive, { everyMs: 10 });

  await expect(rigAt(host.root, {}, { server: { read_timeout: 0.2 } }).ask()).rejects.toMatchObject(
    {
      code: "timeout",
      message: expect.stringContaining("server.read_timeout"),
    },
  );
});
