import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { imagesToHide } from "../../api/models/protocols/history.ts";
import { assertValidAnthropic, assertValidOpenAi, extendsRequest } from "../support/wire-checks.ts";
import { delta, ended, sse } from "./raw-host.ts";
import { assistant, call, image, mock, READ, result, rigAt, user } from "./rig.ts";

const VALIDATORS = { openai: assertValidOpenAi, anthropic: assertValidAnthropic };
const refusal = (message, status = 400) => ({ status, body: { error: { message } } });
const json = JSON.stringify;

async function sent(request, host = {}, settings = {}) {
  const server = await mock();
  await rigAt(server.url, host, settings).ask(request);
  return server.requests[0];
}

/** The message that `reply` becomes, in a history that then goes to `model`. */
async function replayed(reply, host, { model, ...request } = {}) {
  const server = await mock();
  server.queue(reply);
  const { ask } = rigAt(server.url, host);
  const { message } = await ask();
  const results = (message.tool_calls ?? []).map(({ id }) => result(id, "ok"));
  await ask(
    {
      messages: [
        user("hi"),
        assistant("", message),
        ...results,
        ...(results.length ? [] : [user("more")]),
      ],
      ...request,
    },
    { model },
  );
  return server.requests[1].messages.filter(({ role }) => role !== "system").slice(1);
}

describe.each(["openai", "anthropic"])("%s", (api) => {
  test("any history gives a valid request that extends the one before", async () => {
    const server = await mock();
    const { ask } = rigAt(server.url, { api, vision: true });
    const text = fc.constantFrom("", " \n", "words", "half \ud83d", "\\ud83d");
    const images = fc.constantFrom(undefined, undefined, [image("i")]);
    const model = fc.constantFrom("box:m", "other:x");
    const step = fc.record({
      kind: fc.constantFrom("user", "answer", "calls"),
      text,
      images,
      model,
      count: fc.integer({ min: 1, max: 2 }),
    });
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 8 }),
      async (steps) => {
        const messages = [];
        let previous;
        for (const [index, { kind, text, images, model, count }] of steps.entries()) {
          const calls = Array.from({ length: count }, (_, n) =>
            call(`functions.read:${index}.${n}`, "a b", { text }),
          );
          if (kind === "user") messages.push(user(text, { images }));
          else
            messages.push(
              assistant(text, {
                model,
                reasoning: "hm",
                tool_calls: kind === "calls" ? calls : undefined,
              }),
            );
          if (kind === "calls")
            messages.push(
              ...calls.map(({ id }) => result(id, text, { images, tool_status: "error" })),
            );
          await ask({ messages });
          const body = server.requests.at(-1);
          VALIDATORS[api](body);
          if (previous) expect(extendsRequest(previous, body)).toBe(true);
          if (kind !== "answer") previous = body;
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("the checks notice a call with no result, and a changed prefix", async () => {
    const messages = [
      user("a"),
      assistant("", { tool_calls: [call("c")] }),
      result("c", "ok"),
      assistant("b"),
      user("c"),
    ];
    const body = await sent({ messages }, { api });
    expect(() => VALIDATORS[api]({ ...body, messages: body.messages.toSpliced(-3, 2) })).toThrow(
      /results/,
    );
    expect(
      extendsRequest(
        body,
        await sent({ messages: messages.with(2, result("c", "other")) }, { api }),
      ),
    ).toBe(false);
  });

  test("a model that cannot see gets placeholders", async () => {
    const body = await sent(
      { messages: [user("look", { images: [image("a.png")] })] },
      { api, vision: false },
    );
    expect(json(body.messages)).toContain("look\\n[image not shown: a.png, 1x1]");
    expect(json(body)).not.toContain("base64");
  });

  test("usage is priced, with cached tokens at their own rate", async () => {
    const server = await mock({
      text: "hi",
      usage: { input_tokens: 3e6, cached_tokens: 2e6, output_tokens: 1e6 },
    });
    const { ask } = rigAt(server.url, {
      api,
      models: { m: { price: { input: 3, output: 15, cache_read: 0.5 } } },
    });
    expect((await ask()).message.usage).toEqual({
      input_tokens: 3e6,
      cached_tokens: 2e6,
      output_tokens: 1e6,
      cost: 19,
    });
  });
});

test("a request holds only what is set, and user text as it is", async () => {
  expect(await sent({ tools: [], messages: [user(" a\n"), user("b", { kind: "note" })] })).toEqual({
    model: "m",
    stream: true,
    stream_options: { include_usage: true },
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: " a\n" },
      { role: "user", content: "b" },
    ],
  });
});

test("usage is estimated when the host gives none", async () => {
  const server = await mock({ body: sse(delta({ content: "12345678" })) + ended() });
  const { message } = await rigAt(server.url).ask({
    system: "",
    tools: [],
    messages: [user("x".repeat(398))],
  });
  expect(message.usage).toEqual({ input_tokens: 100, output_tokens: 2, cached_tokens: 0 });
});

test("sampling wins over chi's fields, the model's over the host's, and null removes one", async () => {
  const host = {
    thinking: "off",
    sampling: { temperature: 1, top_p: 0.9, chat_template_kwargs: { a: 1 } },
  };
  const body = await sent({ temperature: 0.6 }, host, {
    default: { model: "box:m", max_tokens: 50 },
    models: { M: { sampling: { top_p: null, reasoning_effort: null } } },
  });
  expect(body).toMatchObject({
    temperature: 1,
    max_tokens: 50,
    chat_template_kwargs: { a: 1, enable_thinking: false },
  });
  expect(Object.keys(body)).toEqual(expect.not.arrayContaining(["top_p"]));
  expect(body.reasoning_effort).toBeUndefined();
});

test("the session's thinking level wins over the host's, and that over the file's", async () => {
  const file = { thinking: { level: "low" } };
  const bodies = [
    await sent({}, {}, file),
    await sent({}, { thinking: "medium" }, file),
    await sent({ thinking: "high" }, { thinking: "medium" }, file),
  ];
  expect(bodies.map((body) => body.reasoning_effort)).toEqual(["low", "medium", "high"]);
});

describe("images", () => {
  const messages = [
    user("go"),
    assistant("", { tool_calls: [call("c1"), call("c2")] }),
    result("c1", "read", { images: [image("a")] }),
    result("c2", "ok"),
  ];

  test("a tool's image follows the results on OpenAI, and is inside its result on Anthropic", async () => {
    const openai = (await sent({ messages })).messages.slice(3);
    expect(openai.map(({ role }) => role)).toEqual(["tool", "tool", "user"]);
    expect(openai[2].content[1].image_url.url).toBe("data:image/png;base64,YQ==");
    const [first] = (await sent({ messages }, { api: "anthropic" })).messages[2].content;
    expect(first.content[1].source).toEqual({
      type: "base64",
      media_type: "image/png",
      data: "YQ==",
    });
  });

  test("a failed result is marked as an error on Anthropic only if it is all text", async () => {
    const results = [result("a", "no", { images: [image("a")] }), result("b", "no")];
    const step = [
      assistant("", { tool_calls: [call("a"), call("b")] }),
      ...results.map((each) => ({ ...each, tool_status: "error" })),
    ];
    const { messages } = await sent({ messages: [user("hi"), ...step] }, { api: "anthropic" });
    expect(messages[2].content).toMatchObject([
      { content: [{ type: "text" }, { type: "image" }] },
      { content: "no" },
    ]);
    expect(messages[2].content.map((block) => block.is_error)).toEqual([undefined, true]);
  });

  test("past image.max_per_request the oldest become placeholders", async () => {
    const body = await sent(
      { messages: ["a", "b", "c"].map((name) => user("", { images: [image(name)] })) },
      {},
      { image: { max_per_request: 2 } },
    );
    expect(body.messages.slice(1).map(({ content }) => content[0].type ?? content)).toEqual([
      "[image not shown: a, 1x1]",
      "image_url",
      "image_url",
    ]);
  });

  test.each([
    [20, 1, 0],
    [21, 1, 5],
    [25, 1, 5],
    [26, 1, 10],
    [21, 20, 1],
  ])("of %i, the last %i new, %i are hidden", (total, newest, hidden) => {
    expect(imagesToHide(total, newest, 20)).toBe(hidden);
  });

  test("a refused image is replaced for good, and the others stay", async () => {
    const server = await mock((body) =>
      json(body).includes("Yg==") ? refusal("image exceeds 5 MB maximum") : "ok",
    );
    const { ask, notices } = rigAt(server.url);
    const request = { messages: [user("", { images: [image("a"), image("b")] })] };
    await ask(request);
    await ask(request);
    expect(server.requests.map((body) => json(body).includes("YQ=="))).toEqual([true, true, true]);
    expect(notices.map(({ code }) => code)).toEqual(["image_refused"]);
  });

  test("a host that says it cannot see is believed", async () => {
    const server = await mock();
    server.queue(
      refusal("image input is not supported - hint: you may need to provide the mmproj", 500),
    );
    const { ask, models } = rigAt(server.url);
    await ask({ messages });
    expect(json(server.requests[1])).not.toContain("base64");
    expect((await models.facts(await models.resolve())).vision).toBe(false);
  });
});

describe("reasoning", () => {
  const thought = { reasoning: "hm", text: "hi" };

  test("goes back under the name that it came in, to its own model only", async () => {
    expect((await replayed(thought, {}))[0].reasoning_content).toBe("hm");
    const ollama = { body: sse(delta({ reasoning: "hm", content: "hi" })) + ended() };
    expect((await replayed(ollama, {}))[0]).toEqual({
      role: "assistant",
      content: "hi",
      reasoning: "hm",
    });
    expect((await replayed(thought, {}, { model: "box:other" }))[0]).toEqual({
      role: "assistant",
      content: "hi",
    });
  });

  test.each([
    ["all", "hm", "hm"],
    ["turn", undefined, "hm"],
    ["drop", undefined, undefined],
  ])("reasoning_history %s", async (reasoning_history, earlier, current) => {
    expect((await replayed(thought, { reasoning_history }))[0].reasoning_content).toBe(earlier);
    expect(
      (await replayed({ ...thought, tool_calls: [{ name: "read" }] }, { reasoning_history }))[0]
        .reasoning_content,
    ).toBe(current);
  });

  test("Gemini's signature goes back with the call id that it names, even after a rewrite", async () => {
    const reasoning_details = [
      { type: "reasoning.encrypted", id: "tool_read_1", data: "E", format: "google-gemini-v1" },
    ];
    const tool_calls = [
      { index: 0, id: "tool_read_1", function: { name: "read", arguments: "{}" } },
    ];
    const [asked, answered] = await replayed(
      { body: sse(delta({ reasoning_details, tool_calls })) + ended() },
      {},
      { rewrittenBefore: 3 },
    );
    expect([asked.reasoning_details, asked.tool_calls[0].id, answered.tool_call_id]).toEqual([
      reasoning_details,
      "tool_read_1",
      "tool_read_1",
    ]);
  });

  test("signed thinking goes back in place, but not to another model or across a rewrite", async () => {
    const types = async (request) =>
      (
        await replayed(
          { ...thought, tool_calls: [{ name: "read" }] },
          { api: "anthropic" },
          request,
        )
      )[0].content.map((b) => b.signature ?? b.type);
    expect(await types()).toEqual(["signed:hm", "text", "tool_use"]);
    expect(await types({ model: "box:other" })).toEqual(["text", "tool_use"]);
    expect(await types({ rewrittenBefore: 2 })).toEqual(["text", "tool_use"]);
  });

  test("a signature that no longer holds is dropped for good", async () => {
    const server = await mock((body) =>
      json(body).includes("OLD")
        ? refusal("messages.1.content.0: Invalid `signature` in `thinking` block")
        : "ok",
    );
    const { ask } = rigAt(server.url, { api: "anthropic" });
    const signed = (signature) =>
      assistant("hi", {
        model: "box:m",
        host_data: { blocks: [{ type: "thinking", thinking: "", signature }] },
      });
    const messages = [user("a"), signed("OLD"), user("b")];
    await ask({ messages });
    await ask({ messages: [...messages, signed("NEW"), user("c")] });
    expect(server.requests.map((body) => json(body).match(/OLD|NEW/g))).toEqual([
      ["OLD"],
      null,
      ["NEW"],
    ]);
  });
});

describe("cache marks and keys", () => {
  const messages = [
    user("a"),
    assistant("b"),
    user("c"),
    assistant("d"),
    user("", { images: [image("i")] }),
  ];
  const marked = (list) => list.map((item) => json(item).includes("cache_control"));

  test("Anthropic gets four marks and its own headers", async () => {
    const server = await mock();
    await rigAt(
      server.url.replace("/v1", ""),
      { api: "anthropic", api_key_env: "KEY" },
      {},
      { KEY: "k" },
    ).ask({
      messages,
    });
    const [{ tools, system, messages: turns }] = server.requests;
    expect(marked([tools, system, ...turns])).toEqual([
      true,
      true,
      false,
      false,
      true,
      false,
      true,
    ]);
    expect(server.headers[0]).toMatchObject({
      "x-api-key": "k",
      "anthropic-version": "2023-06-01",
    });
  });

  test("the fireworks dialect gets none, and a bearer key", async () => {
    const server = await mock();
    await rigAt(
      server.url,
      { api: "anthropic", dialect: "fireworks", api_key_env: "KEY" },
      {},
      { KEY: "k" },
    ).ask({
      messages,
      thinking: "low",
    });
    expect(json(server.requests[0])).not.toMatch(/cache_control|display/);
    expect(server.headers[0].authorization).toBe("Bearer k");
  });

  test("Claude behind a gateway gets two", async () => {
    const body = await sent(
      { messages },
      { remote: true },
      { default: { model: "box:anthropic/claude-x" } },
    );
    expect(marked(body.messages)).toEqual([true, false, false, false, false, true]);
  });
});

describe("a refused request is adapted", () => {
  const own = [
    user("a"),
    assistant("b", { model: "box:m", reasoning: "hm" }),
    user("c"),
    user("d"),
  ];
  const pattern = {
    ...READ,
    parameters: { properties: { pattern: { type: "string", pattern: "a+" } } },
  };

  const twoImages = { messages: ["a", "b"].map((name) => user("look", { images: [image(name)] })) };
  const imagesIn = (body) => json(body).match(/(?<=base64,)[^"]+/g) ?? [];

  /** The host's words, its API, the request, what to look at, and its value before and after. */
  const LASTING = [
    [
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      "openai",
      { maxTokens: 9 },
      (b) => b.max_completion_tokens,
      undefined,
      9,
    ],
    [
      "Unknown parameter: 'chat_template_kwargs'.",
      "openai",
      { thinking: "off" },
      (b) => [b.reasoning_effort, "chat_template_kwargs" in b],
      ["none", true],
      ["none", false],
    ],
    [
      '"m" does not support thinking',
      "openai",
      { thinking: "high" },
      (b) => b.reasoning_effort,
      "high",
      undefined,
    ],
    [
      "Unsupported value: 'temperature' does not support 0.6",
      "openai",
      { temperature: 0.6 },
      (b) => b.temperature,
      0.6,
      undefined,
    ],
    ...[
      "The `reasoning_content` in the thinking mode must be passed back to the API.",
      "thinking is enabled but reasoning_content is missing in assistant tool call message at index 4",
    ].map((words) => [
      words,
      "openai",
      {
        messages: [...own, assistant("", { tool_calls: [call("c")] }), result("c", "ok")],
        thinking: "high",
      },
      (b) => [
        b.reasoning_effort,
        ...b.messages.filter((m) => m.role === "assistant").map((m) => m.reasoning_content),
      ],
      ["high", "hm", undefined],
      ["high", "hm", " "],
    ]),
    [
      "stream_options: Extra inputs are not permitted",
      "openai",
      {},
      (b) => "stream_options" in b,
      true,
      false,
    ],
    [
      "'messages.2' : property 'reasoning_content' is unsupported",
      "openai",
      { messages: own },
      (b) => b.messages[2].reasoning_content,
      "hm",
      undefined,
    ],
    [
      "Conversation roles must alternate user/assistant",
      "openai",
      { messages: own },
      (b) => b.messages.at(-2).role,
      "user",
      "assistant",
    ],
    [
      "Pattern must start with '^' and end with '$'",
      "openai",
      { tools: [pattern] },
      (b) => b.tools[0].function.parameters.properties.pattern,
      { type: "string", pattern: "a+" },
      { type: "string" },
    ],
    [
      "adaptive thinking is not supported on this model",
      "anthropic",
      { thinking: "medium" },
      (b) => b.thinking.budget_tokens ?? b.output_config.effort,
      "medium",
      8192,
    ],
    [
      "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for m",
      "anthropic",
      {},
      (b) => b.max_tokens,
      32_000,
      8192,
    ],
    [
      'Use "thinking.type.between_tools" for the lowest thinking setting',
      "anthropic",
      { thinking: "off" },
      (b) => b.thinking.type,
      "disabled",
      "between_tools",
    ],
    [
      "At most 1 image(s) may be provided in one prompt.",
      "openai",
      twoImages,
      imagesIn,
      ["YQ==", "Yg=="],
      ["Yg=="],
    ],
    [
      "At most 0 image(s) may be provided in one prompt.",
      "openai",
      twoImages,
      imagesIn,
      ["YQ==", "Yg=="],
      [],
    ],
  ];
  const ONCE = [
    [
      "You passed 4193 input tokens and requested 4000 output tokens. However, the model's context length is only 8192 tokens, resulting in a maximum input length of 4192 tokens.",
      "openai",
      { maxTokens: 4000 },
      (b) => b.max_tokens,
      4000,
      undefined,
    ],
    [
      "max_tokens=9000 cannot be greater than max_model_len=max_total_tokens=8192. Please request fewer output tokens.",
      "openai",
      { maxTokens: 9000 },
      (b) => b.max_tokens,
      9000,
      undefined,
    ],
    [
      "This model's maximum context length is 8192 tokens. However, you requested 4000 output tokens and your prompt contains at least 4193 input tokens, for a total of at least 8193 tokens.",
      "openai",
      { maxTokens: 4000 },
      (b) => b.max_tokens,
      4000,
      undefined,
    ],
    [
      "This model's maximum context length is 8192 tokens. However, you requested 10000 tokens (6000 in the messages, 4000 in the completion).",
      "openai",
      { maxTokens: 4000 },
      (b) => b.max_tokens,
      4000,
      2192,
    ],
    [
      "'max_tokens' or 'max_completion_tokens' is too large: 4000. This model's maximum context length is 8192 tokens and your request has 6000 input tokens (4000 > 8192 - 6000).",
      "openai",
      { maxTokens: 4000 },
      (b) => b.max_tokens,
      4000,
      2192,
    ],
    [
      "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000",
      "anthropic",
      {},
      (b) => b.max_tokens,
      32_000,
      10_000,
    ],
    [
      "messages.1.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`.",
      "anthropic",
      { thinking: "low" },
      (b) => "thinking" in b,
      true,
      false,
    ],
  ];

  async function attempts(words, api, request) {
    const server = await mock();
    server.queue(refusal(words));
    const { ask } = rigAt(server.url, { api });
    await ask(request);
    await ask(request);
    return server.requests;
  }

  test.each(LASTING)("for good: %s", async (words, api, request, look, before, after) => {
    expect((await attempts(words, api, request)).map(look)).toEqual([before, after, after]);
  });

  test.each(ONCE)("once: %s", async (words, api, request, look, before, after) => {
    expect((await attempts(words, api, request)).map(look)).toEqual([before, after, before]);
  });

  test("a Claude that always thinks gets the least effort for off", async () => {
    const server = await mock();
    server.queue(
      ...["disabled", "between_tools"].map((type) =>
        refusal(`"thinking.type.${type}" is not supported`),
      ),
    );
    await rigAt(server.url, { api: "anthropic" }).ask({ thinking: "off", temperature: 0.2 });
    const { thinking, temperature, output_config } = server.requests[2];
    expect([thinking, temperature, output_config]).toEqual([
      undefined,
      undefined,
      { effort: "low" },
    ]);
  });

  test.each([...LASTING, ...ONCE])("but not without end: %s", async (words, api, request) => {
    const server = await mock(refusal(words));
    await expect(rigAt(server.url, { api }).ask(request)).rejects.toThrow(words.replace(/\.$/, ""));
    expect(server.requests.length).toBeLessThanOrEqual(4);
  });
});
