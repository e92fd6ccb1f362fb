import { describe, expect, test } from "vitest";
import { delta, ended, events, rawHost, sse } from "./raw-host.ts";
import { rigAt } from "./rig.ts";

const fragment = (index, id, name, input) => ({ index, id, function: { name, arguments: input } });
const calls = (...fragments) => sse(...fragments.map((each) => delta({ tool_calls: [each] })));
const read = (path) => ({ name: "read", arguments: { path } });
const [A, B] = ['{"path":"a"}', '{"path":"b"}'];
const hi = sse(delta({ content: "hi" }));
const detail = (fields) =>
  delta({ reasoning_details: [{ format: "anthropic-claude-v1", index: 0, ...fields }] });

const OPENAI = [
  [
    "characters of several bytes",
    sse(delta({ role: "assistant", content: null }), delta({ content: "5 € 😀" })) + ended(),
    { text: "5 € 😀" },
  ],
  [
    "Ollama's parallel calls, all at index 0",
    calls(fragment(0, "c1", "read", A), fragment(0, "c2", "read", B)) + ended(),
    { tool_calls: [read("a"), read("b")] },
  ],
  [
    "a call as Ollama 0.24.0 sends it",
    sse(
      ...[
        delta({
          role: "assistant",
          content: "",
          tool_calls: [{ ...fragment(0, "call_ifowl3qg", "read", A), type: "function" }],
        }),
        delta({ role: "assistant", content: "" }, "tool_calls"),
        { choices: [], usage: { prompt_tokens: 350, completion_tokens: 49, total_tokens: 399 } },
      ].map((chunk) => ({
        object: "chat.completion.chunk",
        system_fingerprint: "fp_ollama",
        ...chunk,
      })),
      "[DONE]",
    ),
    { tool_calls: [read("a")], usage: { input_tokens: 350, output_tokens: 49, cached_tokens: 0 } },
  ],
  [
    "calls with neither index nor id",
    calls(fragment(undefined, undefined, "read", A), fragment(undefined, undefined, "read", B)) +
      ended(),
    { tool_calls: [read("a"), read("b")] },
  ],
  [
    "calls whose fragments interleave",
    calls(
      fragment(0, "c1", "read", '{"path"'),
      fragment(1, "c2", "read", '{"pa'),
      fragment(0, null, null, ':"a"}'),
      fragment(1, "", "", 'th":"b"}'),
    ) + ended("tool_calls"),
    { tool_calls: [read("a"), read("b")] },
  ],
  [
    "a call that repeats its id and name in each fragment",
    calls(fragment(0, "c1", "read", '{"path"'), fragment(0, "c1", "read", ':"a"}')) + ended(),
    { tool_calls: [read("a")] },
  ],
  [
    "LM Studio's call with an empty id and no function",
    calls({ index: 0, id: "", type: "function" }, fragment(1, undefined, "read", A)) +
      ended("tool_calls"),
    { tool_calls: [read("a")] },
  ],
  [
    "Kimi's recurring ids",
    calls(fragment(0, "functions.read:0", "read", A), fragment(1, "functions.read:0", "read", B)) +
      ended(),
    { tool_calls: [read("a"), read("b")] },
  ],
  [
    "arguments as an object",
    calls(fragment(0, "c1", "read", { path: "a" })) + ended(),
    { tool_calls: [read("a")] },
  ],
  [
    "arguments encoded twice",
    calls(fragment(0, "c1", "read", JSON.stringify(A))) + ended(),
    { tool_calls: [read("a")] },
  ],
  [
    "empty and absent arguments",
    calls(fragment(0, "c1", "read", ""), fragment(1, "c2", "read")) + ended(),
    {
      tool_calls: [
        { name: "read", arguments: {} },
        { name: "read", arguments: {} },
      ],
    },
  ],
  [
    "finish_reason tool_calls with no call",
    sse(delta({ content: "hi", tool_calls: [] })) + ended("tool_calls"),
    { text: "hi" },
  ],
  [
    "broken arguments",
    calls(fragment(0, "c1", "read", "{path: a}")) + ended(),
    {
      tool_calls: [
        { name: "read", arguments: {}, error: expect.stringContaining("not valid JSON") },
      ],
    },
  ],
  [
    "arguments that are a list",
    calls(fragment(0, "c1", "read", "[1]")) + ended(),
    {
      tool_calls: [{ name: "read", arguments: {}, error: expect.stringContaining("JSON object") }],
    },
  ],
  [
    "a call cut off before its arguments",
    calls(fragment(0, "c1", "read", A), fragment(1, "c2", "read", "")) + ended("length"),
    {
      finish: "length",
      tool_calls: [
        read("a"),
        { name: "read", arguments: {}, error: expect.stringContaining("cut off") },
      ],
    },
  ],
  [
    "reasoning_content",
    sse(delta({ reasoning_content: "hm" })) + hi + ended(),
    { text: "hi", reasoning: "hm" },
  ],
  [
    "reasoning under both names",
    sse(delta({ reasoning: "hm", reasoning_content: "hm" })) + hi + ended(),
    { text: "hi", reasoning: "hm", host_data: { reasoning_field: "reasoning" } },
  ],
  [
    "reasoning alone, ending in stop",
    sse(delta({ reasoning_content: "hm" })) + ended(),
    { reasoning: "hm" },
  ],
  [
    "reasoning alone",
    sse(delta({ reasoning_content: "hm" })) + ended("length"),
    { reasoning: "hm", finish: "length" },
  ],
  [
    "OpenRouter's signed reasoning, in fragments",
    sse(
      detail({ type: "reasoning.text", text: "a", signature: "" }),
      detail({ type: "reasoning.text", text: "b" }),
      detail({ type: "reasoning.text", signature: "S" }),
      detail({ type: "reasoning.encrypted", data: "E" }),
    ) +
      hi +
      ended(),
    {
      text: "hi",
      host_data: {
        reasoning_details: [
          {
            format: "anthropic-claude-v1",
            index: 0,
            type: "reasoning.text",
            text: "ab",
            signature: "S",
          },
          { format: "anthropic-claude-v1", index: 0, type: "reasoning.encrypted", data: "E" },
        ],
      },
    },
  ],
  [
    "keep-alive comments and CRLF",
    `: OPENROUTER PROCESSING\n\n${hi}: again\n\n${ended()}`.replaceAll("\n", "\r\n"),
    { text: "hi" },
  ],
  [
    "usage after the finish, with no choices",
    hi +
      sse(
        delta({}, "stop"),
        {
          choices: [],
          usage: {
            prompt_tokens: 90,
            completion_tokens: 2,
            prompt_tokens_details: { cached_tokens: 80 },
            cost: 0.5,
          },
        },
        "[DONE]",
      ),
    { text: "hi", usage: { input_tokens: 90, output_tokens: 2, cached_tokens: 80, cost: 0.5 } },
  ],
  ["no [DONE] and no last blank line", (hi + sse(delta({}, "stop"))).trimEnd(), { text: "hi" }],
  ["a refusal", sse(delta({ refusal: "No." })) + ended(), { text: "No.", finish: "refusal" }],
  ["an empty reply", ended(), {}],
  [
    "a host that does not stream",
    JSON.stringify({
      choices: [
        {
          finish_reason: "stop",
          message: { content: "hi", tool_calls: [fragment(undefined, "c", "read", A)] },
        },
      ],
    }),
    { text: "hi", tool_calls: [read("a")] },
  ],
];

const start = {
  type: "message_start",
  message: {
    usage: {
      input_tokens: 10,
      cache_read_input_tokens: 80,
      cache_creation_input_tokens: 5,
      output_tokens: 1,
    },
  },
};
const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((each) => ({ type: "content_block_delta", index, delta: each })),
  { type: "content_block_stop", index },
];
const stop = (stop_reason) => [
  { type: "message_delta", delta: { stop_reason }, usage: { input_tokens: 10, output_tokens: 7 } },
  { type: "message_stop" },
];
const said = (index, text) =>
  block(index, { type: "text", text: "" }, { type: "text_delta", text });
const used = (index, ...pieces) =>
  block(
    index,
    { type: "tool_use", id: "toolu_1", name: "read", input: {} },
    ...pieces.map((partial_json) => ({ type: "input_json_delta", partial_json })),
  );

const ANTHROPIC = [
  [
    "pings, unknown events and running totals",
    events(start, { type: "ping" }, { type: "novel" }, ...said(0, "5 €"), ...stop("end_turn")),
    { text: "5 €", usage: { input_tokens: 95, output_tokens: 7, cached_tokens: 80 } },
  ],
  [
    "tool calls",
    events(start, ...used(0, "", '{"pa', 'th":"a"}'), ...used(1, ""), ...stop("tool_use")),
    { tool_calls: [read("a"), { name: "read", arguments: {} }] },
  ],
  [
    "a call cut off at max_tokens",
    events(start, ...used(0, '{"pa'), ...stop("max_tokens")),
    {
      finish: "length",
      tool_calls: [{ name: "read", arguments: {}, error: expect.stringContaining("cut off") }],
    },
  ],
  ["a refusal", events(start, ...stop("refusal")), { finish: "refusal" }],
  [
    "signed, empty, redacted and unsigned thinking",
    events(
      start,
      ...block(0, { type: "thinking", thinking: "" }, { type: "signature_delta", signature: "S1" }),
      ...said(1, "hi"),
      ...block(2, { type: "redacted_thinking", data: "R" }),
      ...block(3, { type: "thinking", thinking: "" }, { type: "thinking_delta", thinking: "hm" }),
      ...stop("end_turn"),
    ),
    {
      text: "hi",
      reasoning: "hm",
      host_data: {
        blocks: [
          { type: "thinking", thinking: "", signature: "S1" },
          { type: "text", length: 2 },
          { type: "redacted_thinking", data: "R" },
        ],
      },
    },
  ],
];

const qwen =
  "<function=read>\n<parameter=path>\n12\n</parameter>\n<parameter=start_line>\n3\n</parameter>\n</function>";
const typedCall = { name: "read", arguments: { path: "12", start_line: 3 } };
const hermes = (path) => `<tool_call>\n${JSON.stringify(read(path))}\n</tool_call>`;
const unchanged = (name, text) => [name, text, { text }];

const CONTENT = [
  ["a thought in tags", "\n<think>\nx < y\n</think>\n\nSo.", { reasoning: "x < y", text: "So." }],
  ["a thought with only its closing tag", "x\n</think>\n\nSo.", { reasoning: "x", text: "So." }],
  ["a thought that never closes", "<think>x", { reasoning: "x" }],
  ["Gemma's thought", "<|channel>thought\nx<channel|>So.", { reasoning: "x", text: "So." }],
  unchanged("think tags later in the text", "Use <think>x</think> there."),
  unchanged("a closing tag in code", "It ends at `</think>`."),
  unchanged("text that ends like a tag's start", "a <tool_"),
  [
    "a Qwen call",
    `Look.\n<tool_call>\n${qwen}\n</tool_call>`,
    { text: "Look.\n", tool_calls: [typedCall] },
  ],
  ["a Qwen call with no opening tag", `${qwen}\n</tool_call>`, { tool_calls: [typedCall] }],
  [
    "a Qwen value that holds tags",
    "<function=read><parameter=path>a</function>\n```\n</parameter></function>",
    { tool_calls: [read("a</function>\n```")] },
  ],
  [
    "two Hermes calls after a thought",
    `<think>x</think>${hermes("a")}\n${hermes("</tool_call>")}`,
    { reasoning: "x", text: "\n", tool_calls: [read("a"), read("</tool_call>")] },
  ],
  [
    "a Hermes call with broken JSON",
    '<tool_call>{"name": "read", "arguments": {"path": "a}}</tool_call>',
    {
      tool_calls: [
        { name: "read", arguments: {}, error: expect.stringContaining("not valid JSON") },
      ],
    },
  ],
  [
    "a Gemma call",
    '<|tool_call>call:read{path:<|"|>a: "b"\\<|"|>,start_line:3,tags:[<|"|>x<|"|>]}<tool_call|>',
    { tool_calls: [{ name: "read", arguments: { path: 'a: "b"\\', start_line: 3, tags: ["x"] } }] },
  ],
  unchanged("a call in a code fence", `Like so:\n\`\`\`xml\n${hermes("a")}\n\`\`\``),
  unchanged("a call to a tool that is not offered", hermes("a").replace("read", "launch")),
  [
    "a list of calls in one pair of tags",
    `<tool_call>${JSON.stringify([read("a"), read("b")])}</tool_call>`,
    { tool_calls: [read("a"), read("b")] },
  ],
  unchanged("an empty list of calls", "<tool_call>[]</tool_call>"),
  unchanged("half a call", "<tool_call>\n<function=read>\n<parameter=path>\na"),
];

async function expectReply(stream, expected, { bytewise = false, ...host }) {
  const { ask, shown } = rigAt((await rawHost(stream, { bytewise })).url, host);
  const { message, finish } = await ask();
  const tool_calls = expected.tool_calls?.map((call) => ({
    ...call,
    id: expect.stringMatching(/^[a-zA-Z0-9]{9}$/),
  }));
  const usual = {
    text: "",
    finish: "stop",
    model: "box:m",
    usage: expect.anything(),
    timing: expect.anything(),
  };
  expect({ ...message, finish }).toEqual({ ...usual, ...expected, tool_calls });
  expect(new Set(message.tool_calls?.map((call) => call.id)).size).toBe(tool_calls?.length ?? 0);
  expect(shown).toEqual({ text: message.text, reasoning: message.reasoning ?? "" });
}

describe.each([
  ["whole", false],
  ["byte by byte", true],
])("read %s", (_, bytewise) => {
  test.each(OPENAI)("OpenAI: %s", (_, stream, expected) =>
    expectReply(stream, expected, { bytewise }),
  );
  test.each(ANTHROPIC)("Anthropic: %s", (_, stream, expected) =>
    expectReply(stream, expected, { bytewise, api: "anthropic" }),
  );
  test.each(CONTENT)("in the text: %s", (_, content, expected) => {
    const pieces = bytewise ? [...content] : [content];
    return expectReply(
      sse(...pieces.map((piece) => delta({ content: piece }))) + ended(),
      expected,
      {},
    );
  });
});

test("no part of a call in the text is ever shown", async () => {
  const stream =
    sse(...[...`<think>x</think>Look.${hermes("a")}`].map((content) => delta({ content }))) +
    ended();
  const deltas = [];
  await rigAt((await rawHost(stream)).url).ask(
    {},
    { onDelta: (channel, text) => deltas.push(`${channel} ${text}`) },
  );
  expect(deltas).toEqual(["reasoning x", ...[..."Look."].map((letter) => `text ${letter}`)]);
});

test.each(["gemma4", "none"])("profile %s leaves a Hermes call as text", (profile) =>
  expectReply(sse(delta({ content: hermes("a") })) + ended(), { text: hermes("a") }, { profile }),
);

test("text is not searched for calls when the host made one", () =>
  expectReply(
    sse(delta({ content: hermes("b") })) + calls(fragment(0, "c", "read", A)) + ended(),
    { text: hermes("b"), tool_calls: [read("a")] },
    {},
  ));
