import { describe, expect, test } from "vitest";
import { createEndpoint } from "../../api/models/hosts/endpoints.ts";
import { findRequestedWait } from "../../api/models/recovery/reset-time.ts";
import { createHeaders } from "../../api/models/transport/network.ts";
import { closedPort } from "../support/ports.ts";
import { delta, ended, events, rawHost, sse } from "./raw-host.ts";
import { assistant, call, mock, result, rig, rigAt, user } from "./rig.ts";

const error = (status, message, fields = {}) => ({
  status,
  body: { error: { message, ...fields } },
});

describe("a failure has a code for programs", () => {
  test.each([
    [error(429, "Slow down"), "rate_limited", true],
    [error(429, "No more", { code: "insufficient_quota" }), "quota", false],
    [
      error(
        400,
        "You have reached your usage limits. You will regain access on 2999-01-01 at 00:00 UTC.",
      ),
      "quota",
      true,
    ],
    [error(401, "Wrong key"), "auth", false],
    [error(503, "Later"), "host_down", true],
    [error(400, "prompt is too long"), "context_overflow", false],
    [error(400, "No such field"), "bad_request", false],
    [error(400, "Failed to call a function.", { code: "tool_use_failed" }), "bad_reply", true],
    [{ status: 308 }, "host_misconfigured", false],
  ])("%j is %s", async (answer, code, retryable) => {
    const { ask } = rigAt((await mock(answer)).url, {}, { retry: { max: 0 } });
    await expect(ask()).rejects.toMatchObject({ code, retryable, host: "box" });
  });

  test("a server that is not running is down", async () => {
    await expect(rigAt(await closedPort()).ask()).rejects.toMatchObject({ code: "host_down" });
  });

  test("of several models that fail, the one that will be back first gives the code", async () => {
    const limited = { status: 429, headers: { "retry-after": "900" } };
    const hosts = {
      main: { url: (await mock({ status: 402 })).url },
      spare: { url: (await mock(limited)).url },
    };
    const { ask } = rig({ hosts, default: { model: "main:a" }, fallback: ["spare:b"] });

    const failure = await ask().catch((thrown) => thrown);
    expect(failure).toMatchObject({ code: "rate_limited", host: "spare" });
    expect(failure.retryAt).toBeGreaterThan(Date.now());
  });
});

const NOW = Date.parse("2030-01-01T00:00:00Z");

test.each([
  [{ body: JSON.stringify({ raw: JSON.stringify({ retryDelay: "30s" }) }) }, 30],
  [{ body: "Rate limit reached. Please try again in 1m2.5s." }, 62.5],
  [{ body: "Please try again in 250ms." }, 0.25],
  [{ body: "Please retry after 12 seconds." }, 12],
  [{ body: '{"resets_in_seconds":7200}' }, 7200],
  [{ body: `{"headers":{"X-RateLimit-Reset":"${NOW + 90_000}"}}` }, 90],
  [{ body: "You will regain access on 2030-01-01 at 02:00 UTC." }, 7200],
  [{ retryAfter: "2", retryAfterMs: "1500" }, 1.5],
  [{ body: "Try again in a moment." }, undefined],
])("%j asks for a wait of %s s", (details, seconds) => {
  expect(findRequestedWait(details, NOW)).toBe(seconds);
});

describe("Gemini", () => {
  const signed = { google: { thought_signature: "c2ln" } };
  const read = { name: "read", arguments: '{"path":"a"}' };
  const extraContents = ({ messages }) =>
    messages.flatMap(({ tool_calls = [] }) => tool_calls.map((each) => each.extra_content));

  test("gets each call's signature back", async () => {
    const tool_calls = [
      { id: "1", function: read, extra_content: signed },
      { id: "2", function: read },
    ];
    const { message } = await rigAt(
      (await rawHost(sse(delta({ tool_calls })) + ended())).url,
    ).ask();

    const host = await mock();
    const results = message.tool_calls.map(({ id }) => result(id, "x"));
    const stored = JSON.parse(JSON.stringify(message));
    await rigAt(host.url).ask({ messages: [user("hi"), assistant("", stored), ...results] });
    expect(extraContents(host.requests[0])).toEqual([signed, undefined]);
  });

  test("is told to skip the check of another model's calls", async () => {
    const host = await mock();
    host.queue({
      status: 400,
      body: [
        error(400, "Function call is missing a thought_signature in functionCall parts.").body,
      ],
    });
    const foreign = assistant("", {
      model: "other:m",
      tool_calls: [call("c1")],
      host_data: { extra_content: [signed] },
    });

    await rigAt(host.url).ask({ messages: [user("hi"), foreign, result("c1", "x")] });
    expect(host.requests.map(extraContents)).toEqual([
      [undefined],
      [{ google: { thought_signature: "skip_thought_signature_validator" } }],
    ]);
  });

  test("is left alone for the delay that its body names", async () => {
    const host = await mock();
    const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.2s" }];
    host.queue({
      status: 429,
      body: [error(429, "You exceeded your current quota", { details }).body],
    });

    const { ask, notices } = rigAt(host.url);
    await ask();
    expect(notices).toEqual([{ code: "retry", text: expect.stringContaining("in 0.2 s") }]);
  });
});

describe("a provider's key", () => {
  const discovery = { enabled: true, urls: [] };

  test.each([
    ["OPENAI_API_KEY", "OPENAI_BASE_URL"],
    ["OPENAI_API_KEY", "OPENAI_API_BASE"],
    ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"],
    ["OPENROUTER_API_KEY", "OPENROUTER_BASE_URL"],
  ])("in %s goes to the gateway in %s", async (key, variable) => {
    const gateway = await mock();
    // Were the variable ignored, the request would end at this proxy, which is not there.
    const env = {
      [key]: "gateway-key",
      [variable]: `${gateway.url}\r`,
      https_proxy: await closedPort(),
    };

    expect((await rig({ discovery }, env).ask()).message.text).toBe("pong");
    expect(JSON.stringify(gateway.headers[0])).toContain("gateway-key");
  });

  test("goes nowhere when that variable holds no URL", async () => {
    const env = {
      OPENAI_API_KEY: "k",
      OPENAI_BASE_URL: "gateway:4000",
      https_proxy: await closedPort(),
    };
    await expect(rig({ discovery }, env).ask()).rejects.toMatchObject({
      code: "host_misconfigured",
      message: expect.stringContaining("OPENAI_BASE_URL"),
    });
  });
});

describe("OpenRouter", () => {
  const affords = (tokens) =>
    error(
      402,
      `This request requires more credits, or fewer max_tokens. You requested up to 65536 tokens, but can only afford ${tokens}.`,
    );

  test.each(["openrouter:vendor/model", "box:openrouter/auto"])(
    "gets cache marks for %s",
    async (model) => {
      const { url, requests } = await mock();
      await rig({ hosts: { openrouter: { url }, box: { url } } }).ask({}, { model });
      expect(JSON.stringify(requests[0].messages).match(/cache_control/g)).toHaveLength(2);
    },
  );

  test("is asked for no more output than the credit covers", async () => {
    const host = await mock();
    host.queue(affords(30104));
    const { ask } = rigAt(host.url);

    await ask();
    await ask();
    expect(host.requests.map((body) => body.max_tokens)).toEqual([undefined, 30104, undefined]);
  });

  test.each([
    [300, 1],
    [30104, 2],
  ])("that keeps affording %i tokens has a spent quota", async (tokens, requests) => {
    const host = await mock(affords(tokens));
    await expect(rigAt(host.url).ask()).rejects.toMatchObject({ code: "quota" });
    expect(host.requests).toHaveLength(requests);
  });
});

test.each([
  error(400, "Failed to call a function. Please adjust your prompt.", { code: "tool_use_failed" }),
  error(400, "Failed to parse tool call arguments as JSON", { code: "tool_use_failed" }),
  error(400, "Parsing failed.", { code: "output_parse_failed" }),
])("a sample that Groq cannot parse is drawn again: %j", async (answer) => {
  const host = await mock();
  host.queue(answer);
  expect((await rigAt(host.url).ask()).message.text).toBe("pong");
});

describe("Mistral", () => {
  const thinking = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });

  test("gives its reasoning as parts of the content, and gets it back so", async () => {
    const frames = [
      [thinking("Let me ")],
      [thinking("see."), { type: "text", text: "It is" }],
      " 4.",
    ];
    const first = rigAt(
      (await rawHost(sse(...frames.map((content) => delta({ content }))) + ended())).url,
    );
    const { message } = await first.ask();
    expect(message).toMatchObject({ reasoning: "Let me see.", text: "It is 4." });
    expect(first.shown).toEqual({ reasoning: "Let me see.", text: "It is 4." });

    const host = await mock();
    await rigAt(host.url).ask({ messages: [user("hi"), assistant("", message), user("more")] });
    expect(host.requests[0].messages[2]).toEqual({
      role: "assistant",
      content: [thinking("Let me see."), { type: "text", text: "It is 4." }],
    });
  });

  test("tells a model's window in its list, and in an overflow", async () => {
    const data = [{ id: "m", max_context_length: 32_768, capabilities: { vision: false } }];
    const overflow = error(
      400,
      "Prompt contains 9000 tokens and 0 draft tokens, too large for model with 8192 maximum context length",
    );
    const { ask, models } = rigAt(
      (await rawHost(overflow, { routes: { "/v1/models": { data } } })).url,
    );

    expect(await models.facts(await models.resolve())).toEqual({ window: 32_768, vision: false });
    await expect(ask()).rejects.toMatchObject({ sizes: { window: 8192, promptTokens: 9000 } });
  });
});

describe("Azure OpenAI", () => {
  test.each([
    ["https://r.openai.azure.com/", "https://r.openai.azure.com/openai/v1"],
    ["https://r.services.ai.azure.com/openai/v1/", "https://r.services.ai.azure.com/openai/v1"],
    [
      "https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=1",
      "https://r.openai.azure.com/openai/deployments/d",
    ],
  ])("at %s takes a key in api-key, and a token as a bearer", (url, base) => {
    const host = createEndpoint("azure", { url }, "config");
    expect(host.base).toBe(base);
    expect(createHeaders(host, "key")).toMatchObject({ "api-key": "key" });
    expect(createHeaders(host, "eyJ.token")).toMatchObject({ authorization: "Bearer eyJ.token" });
  });

  test("behind another name gets that header with `auth: api_key`", async () => {
    const host = await mock();
    await rigAt(host.url, { auth: "api_key", api_key_env: "KEY" }, {}, { KEY: "secret" }).ask();
    expect([host.headers[0]["api-key"], host.headers[0].authorization]).toEqual([
      "secret",
      undefined,
    ]);
  });
});

test.each([
  ["openai", sse({ ...delta({ content: "hi" }), model: "other" }) + ended(), "other"],
  ["openai", sse({ ...delta({ content: "hi" }), model: "m" }) + ended(), undefined],
  [
    "anthropic",
    events(
      { type: "message_start", message: { model: "other" } },
      { type: "message_delta", delta: { stop_reason: "end_turn" } },
    ),
    "other",
  ],
])(
  "a reply from %s records the model that was served, where it is another",
  async (api, stream, served) => {
    const { message } = await rigAt((await rawHost(stream)).url, { api }).ask();
    expect([message.model, message.served_model]).toEqual(["box:m", served]);
  },
);

test.each([
  ["high", { chat_template_caps: { supports_reasoning_effort: false } }, 1],
  ["high", { chat_template_caps: { supports_reasoning_effort: true } }, 0],
  ["high", { chat_template: "{{ messages }}" }, 1],
  ["high", { chat_template: "{{ reasoning_effort }}" }, 0],
  ["default", { chat_template: "{{ messages }}" }, 0],
  ["off", {}, 1],
])(
  "the level %s, on a llama.cpp that thinks and has %j, gives %i notices",
  async (thinking, props, count) => {
    const reply = sse(delta({ reasoning_content: "Hm.", content: "hi" })) + ended();
    const host = await rawHost(reply, { routes: { "/props": { modalities: {}, ...props } } });
    const { ask, models, notices } = rigAt(host.url, { api: "llama_cpp" });
    await models.facts(await models.resolve());

    const messages = [user("hi")];
    await ask({ thinking, messages });
    await ask({ thinking, messages });
    expect(notices.map(({ code }) => code)).toEqual(Array(count).fill("thinking_unsupported"));
  },
);
