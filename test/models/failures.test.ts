import { describe, expect, test } from "vitest";
import { parseRetryAfter } from "../../api/models/recovery/reset-time.ts";
import { closedPort } from "../support/ports.ts";
import { stall } from "../support/stall.ts";
import { delta, ended, events, listen, rawHost, sse } from "./raw-host.ts";
import { assistant, mock, rig, rigAt, user } from "./rig.ts";

const error = (status, message, fields = {}) => ({
  status,
  body: { error: { message, ...fields } },
});
const half = sse(
  delta({ content: "Half" }),
  delta({ tool_calls: [{ index: 0, function: { name: "read", arguments: "{" } }] }),
);
const doesNotFit =
  "Input does not fit in context length. The input has 9000 tokens, but the context length only supports 8192 tokens.";
const llamaOverflow = {
  code: 400,
  type: "exceed_context_size_error",
  message: "request exceeds the available context size",
  n_prompt_tokens: 9000,
  n_ctx: 8192,
};
const sizes = { window: 8192, promptTokens: 9000 };

/** The answer, then the error's kind, the number of requests made with two retries allowed, and what else it holds. */
const CASES = [
  [
    "llama.cpp's overflow",
    { status: 400, body: { error: llamaOverflow } },
    "overflow",
    1,
    { sizes },
  ],
  [
    "llama.cpp's overflow as a 500",
    { status: 500, body: { error: { ...llamaOverflow, code: 500 } } },
    "overflow",
    1,
    { sizes },
  ],
  [
    "llama.cpp's overflow on an error line",
    `error: ${JSON.stringify(llamaOverflow)}\n\n${sse("[DONE]")}`,
    "overflow",
    1,
    { sizes },
  ],
  [
    "OpenAI's overflow",
    error(400, "Too much.", { code: "context_length_exceeded" }),
    "overflow",
    1,
  ],
  [
    "OpenAI's overflow in words",
    error(400, "Your input exceeds the context window of this model."),
    "overflow",
    1,
  ],
  [
    "Anthropic's overflow",
    error(400, "prompt is too long: 9000 tokens > 8192 maximum"),
    "overflow",
    1,
    { sizes },
  ],
  [
    "OpenRouter's overflow",
    error(
      400,
      "This endpoint's maximum context length is 8192 tokens. However, you requested about 9000 tokens",
    ),
    "overflow",
    1,
    { sizes },
  ],
  [
    "LM Studio's overflow",
    {
      status: 400,
      body: {
        error:
          "The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 9000 >= n_ctx: 8192)",
      },
    },
    "overflow",
    1,
    { sizes },
  ],
  [
    "LM Studio's overflow in a stream",
    `event: error\n${sse({ error: { message: "Context size has been exceeded." } })}`,
    "overflow",
    1,
  ],
  [
    "LM Studio's overflow in a stream, with sizes",
    `event: error\n${sse({ error: { message: doesNotFit }, message: doesNotFit })}`,
    "overflow",
    1,
    { sizes },
  ],
  [
    "an error frame after half a reply",
    half + sse({ error: { code: 502, message: "Upstream died" } }, "[DONE]"),
    "server",
    3,
    "Upstream died",
  ],
  [
    "vLLM's error object",
    sse({ object: "error", message: "Bad value", code: 400 }, "[DONE]"),
    "bad_request",
    1,
    "Bad value",
  ],
  [
    "Anthropic's error event",
    events({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }),
    "server",
    3,
    "is overloaded",
  ],
  ["finish_reason error", half + ended("error"), "server", 3, "broke off"],
  ["a stream that just ends", half, "server", 3, "broke off"],
  ["a stream that ends inside a frame", `${half}data: {"choices":[{"del`, "server", 3, "broke off"],
  ["an empty 200", "", "server", 3, "broke off"],
  ["a web page", "<html><h1>Welcome</h1></html>", "bad_request", 1, "Check its url"],
  [
    "OpenRouter's raw cause",
    error(400, "Provider returned error", {
      metadata: { raw: "Function call is missing a thought_signature" },
    }),
    "bad_request",
    1,
    "missing a thought_signature",
  ],
  [
    "a template's 500",
    error(500, "Jinja Exception: System message must be at the beginning."),
    "bad_request",
    1,
    "System message",
  ],
  ["a missing key", error(401, "Invalid API Key"), "auth", 1, "hosts.box.api_key_env"],
  ["a rate limit", error(429, "Slow down"), "rate_limit", 3, "fallback"],
  [
    "a spent quota",
    error(429, "You exceeded your current quota", { code: "insufficient_quota" }),
    "rate_limit",
    1,
    "Add credit",
  ],
  [
    "a wait of a day",
    { ...error(429, "Later"), headers: { "retry-after": "86400" } },
    "rate_limit",
    1,
    "86400 s",
  ],
  [
    "Ollama's overflow",
    error(
      400,
      "the prompt is longer than the context length currently available to the model; shorten the prompt",
    ),
    "overflow",
    1,
  ],
  [
    "Ollama's overflow on MLX",
    error(
      500,
      "input length (9000 tokens) exceeds the model's maximum context length (8192 tokens)",
    ),
    "overflow",
    1,
    { sizes },
  ],
  [
    "Ollama's 500 once it has cut the user's message from a long prompt",
    error(500, "no user query found in messages", { type: "api_error" }),
    "overflow",
    1,
    "OLLAMA_CONTEXT_LENGTH",
  ],
  [
    "Ollama's 500 for a late system message",
    error(500, "system message must be at the beginning"),
    "bad_request",
    1,
  ],
  [
    "Ollama's failure in mid-reply, which is an empty chunk",
    half + sse({ ...delta({ content: "" }), system_fingerprint: "fp_ollama" }),
    "server",
    3,
    "broke off",
  ],
  [
    "OpenRouter's overflow by its type",
    sse({
      error: {
        code: 400,
        message: "Provider error",
        metadata: { error_type: "context_length_exceeded" },
      },
    }),
    "overflow",
    1,
  ],
  [
    "OpenRouter's budget for requests under way",
    error(402, "Insufficient credits", {
      metadata: { limit_source: "openrouter_in_flight_budget" },
    }),
    "rate_limit",
    3,
  ],
  ["OpenRouter's spent budget", error(403, "Budget limit exceeded"), "rate_limit", 1, "Add credit"],
  [
    "OpenRouter's moderation",
    error(403, "m requires moderation. Your input was flagged"),
    "bad_request",
    1,
    "Reword",
  ],
  [
    "Anthropic's spend limit",
    error(429, "No more.", {
      type: "rate_limit_error",
      details: { error_code: "enforced_spend_limit_reached" },
    }),
    "rate_limit",
    1,
    "Add credit",
  ],
  ["a 529", error(529, "Busy"), "server", 3, "is overloaded"],
  [
    "a gateway's page",
    { status: 502, body: "<html><b>Bad\n\u001b[2JGateway</b></html>" },
    "server",
    3,
    "HTTP 502: Bad [2JGateway.",
  ],
  ["an unknown model", error(404, "model 'm' not found"), "bad_request", 1, "chi models"],
  [
    "a redirect",
    { status: 308, body: "", headers: { location: "/new" } },
    "bad_request",
    1,
    "/new",
  ],
];

describe.each([
  ["whole", false],
  ["byte by byte", true],
])("read %s", (_, bytewise) => {
  test.each(CASES)("%s", async (_, answer, kind, requests, holds = "box") => {
    const host = await rawHost(answer, { bytewise });
    const { ask, shown } = rigAt(host.url, {}, { retry: { max: 2, base_delay: 0 } });
    const more = typeof holds === "string" ? { message: expect.stringContaining(holds) } : holds;
    await expect(ask()).rejects.toMatchObject({ name: "ModelError", kind, ...more });
    expect([host.chats(), shown.text]).toEqual([requests, ""]);
  });
});

test("a dropped reply is written again from its start, and each retry is announced", async () => {
  const host = await mock();
  host.queue({ text: "Hal", drop: true }, { status: 429, headers: { "retry-after": "0.1" } });
  const { ask, shown, notices } = rigAt(host.url);
  expect((await ask()).message.text).toBe("pong");
  expect(shown.text).toBe("pong");
  expect(notices).toEqual([
    { code: "retry", text: expect.stringContaining("Retry 1 of 5 in 0 s") },
    { code: "retry", text: expect.stringContaining("Retry 2 of 5 in 0.1 s") },
  ]);
});

test.each([
  ["7", 7],
  ["Thu, 01 Jan 1970 00:00:30 GMT", 20],
  ["Thu, 01 Jan 1970 00:00:01 GMT", 0],
  ["soon", undefined],
])("Retry-After: %s", (header, seconds) => {
  expect(parseRetryAfter(header, 10_000)).toBe(seconds);
});

test("a cancel ends the wait for a retry", async () => {
  const host = await mock({ status: 429, headers: { "retry-after": "59" } });
  const control = new AbortController();
  const asked = rigAt(host.url).ask(
    {},
    { signal: control.signal, onNotice: () => control.abort("stop") },
  );
  await expect(asked).rejects.toBe("stop");
  expect(host.requests).toHaveLength(1);
});

test("a cancel closes the connection", async () => {
  const host = await mock({ text: "Hal", hang: true });
  const control = new AbortController();
  const hungUp = host.nextAbort();
  await expect(
    rigAt(host.url).ask({}, { signal: control.signal, onDelta: () => control.abort("stop") }),
  ).rejects.toBe("stop");
  await hungUp;
});

test("a loading model is waited for outside the retry budget, but not for ever", async () => {
  const loading = error(503, "Loading model", { type: "unavailable_error" });
  const host = await mock();
  host.queue(loading, loading, loading);
  const { ask, notices } = rigAt(host.url, {}, { retry: { max: 0, base_delay: 0 } });
  expect((await ask()).message.text).toBe("pong");
  expect(notices.map(({ code }) => code)).toEqual(["loading"]);
  host.respond(() => loading);
  await expect(rigAt(host.url, {}, { retry: { loading_timeout: 0 } }).ask()).rejects.toThrow(
    "retry.loading_timeout",
  );
});

test("a refused connection fails at once and names the address", async () => {
  const root = await closedPort();
  const { ask, notices } = rigAt(root);
  await expect(ask()).rejects.toMatchObject({
    kind: "unreachable",
    message: expect.stringContaining(`box (${root}/v1) refused`),
  });
  expect(notices).toEqual([]);
});

test("silence ends at server.read_timeout", async () => {
  const host = await mock({ text: "Hal", hang: true });
  await expect(rigAt(host.url, {}, { server: { read_timeout: 0.05 } }).ask()).rejects.toThrow(
    "server.read_timeout",
  );
});

test("keep-alives do not outlast first_token_timeout", async () => {
  const { root } = await listen((_, response) => response.write(": OPENROUTER PROCESSING\n\n"));
  await expect(rigAt(root, { first_token_timeout: 0.05 }).ask()).rejects.toMatchObject({
    kind: "timeout",
  });
});

test("a finished reply counts though its connection stays open", async () => {
  const { root } = await listen((_, response) =>
    response.write(sse(delta({ content: "hi" })) + ended()),
  );
  expect((await rigAt(root).ask()).message.text).toBe("hi");
});

test("usage that arrived while the process was held up is read before the connection is given up", async () => {
  let reply;
  const { root } = await listen((_, response) => {
    reply = response;
    response.write(sse(delta({ content: "hi" }, "stop")));
  });
  const holdUp = () => {
    reply.end(sse({ choices: [], usage: { prompt_tokens: 9000, completion_tokens: 1 } }, "[DONE]"));
    stall(2100);
  };
  const { message } = await rigAt(root).ask({}, { onDelta: () => setImmediate(holdUp) });
  expect(message.usage.input_tokens).toBe(9000);
});

test("a key is sent, never repeated, and named when it is not set", async () => {
  const host = await mock(error(401, "Incorrect key: sk-secret"));
  const failure = await rigAt(host.url, { api_key_env: "KEY" }, {}, { KEY: "sk-secret\n" })
    .ask()
    .catch((thrown) => thrown);
  expect(host.headers[0].authorization).toBe("Bearer sk-secret");
  expect(failure.message).toMatch(/Incorrect key: \[key\]\. Check the value of KEY\./);
  await expect(rigAt(host.url, { api_key_env: "KEY" }).ask()).rejects.toThrow("Set KEY");
  expect(host.requests).toHaveLength(1);
});

test("an overflow teaches the window", async () => {
  const host = await mock({ status: 400, body: { error: llamaOverflow } });
  const { ask, models } = rigAt(host.url, { window_tokens: 32_000 });
  await expect(ask()).rejects.toMatchObject({ kind: "overflow" });
  expect((await models.facts(await models.resolve())).window).toBe(8192);
});

const onlyUsage = (prompt_tokens) =>
  sse(delta({}, "stop"), { choices: [], usage: { prompt_tokens, completion_tokens: 0 } }, "[DONE]");

test.each([
  ["no frames", ""],
  ["no deltas", ended()],
  ["usage alone", onlyUsage(500)],
])("%s for a prompt past the window is an overflow", async (_, stream) => {
  const { ask } = rigAt((await rawHost(stream)).url, { window_tokens: 256 });
  await expect(ask({ messages: [user("x".repeat(2000))] })).rejects.toMatchObject({
    kind: "overflow",
  });
});

test("an empty reply is no overflow when the host counts a prompt that fits", async () => {
  const { ask } = rigAt((await rawHost(onlyUsage(200))).url, { window_tokens: 256 });
  expect((await ask({ messages: [user("x".repeat(2000))] })).message.text).toBe("");
});

test("a prompt that Ollama cut is reported once a conversation, and counted whole each time", async () => {
  const usage = { prompt_tokens: 100, completion_tokens: 1 };
  const host = await rawHost(
    sse({ ...delta({ content: "hi" }, "stop"), usage, system_fingerprint: "fp_ollama" }),
  );
  const { ask, notices } = rigAt(host.url);
  const counted = async (request) => (await ask(request)).message.usage.input_tokens;
  expect([await counted(), notices]).toEqual([100, []]);
  const messages = [user("x".repeat(9000))];
  expect(await counted({ messages })).toBeGreaterThan(2250);
  expect(await counted({ messages })).toBeGreaterThan(2250);
  expect(notices).toEqual([
    { code: "prompt_truncated", text: expect.stringContaining("OLLAMA_CONTEXT_LENGTH") },
  ]);
});

test("a reply that Anthropic declares void is not used", async () => {
  const host = await rawHost(
    events(
      {
        type: "content_block_start",
        index: 0,
        content_block: { type: "tool_use", name: "read", input: {} },
      },
      { type: "message_delta", delta: { stop_reason: "schema_enforcement_failed" } },
    ),
  );
  await expect(rigAt(host.url, { api: "anthropic" }).ask()).rejects.toThrow(
    "schema_enforcement_failed",
  );
});

test.each([
  ["has no tools", {}, ["tools_unsupported"]],
  ["has tools", { chat_template_caps: { supports_tools: true, supports_tool_calls: true } }, []],
  ["has a twin for tools", { chat_template_tool_use: "{{ tools }}" }, []],
])(
  "a llama.cpp template that %s is reported only if the tools are lost",
  async (_, more, codes) => {
    const props = {
      modalities: {},
      chat_template_caps: { supports_tools: false, supports_tool_calls: false },
      ...more,
    };
    const host = await rawHost(sse(delta({ content: "hi" })) + ended(), {
      routes: { "/props": props },
    });
    const { ask, models, notices } = rigAt(host.url, { api: "llama_cpp" });
    await models.facts(await models.resolve());
    await ask({ tools: [] });
    expect(notices).toEqual([]);
    await ask();
    await ask();
    expect(notices.map(({ code }) => code)).toEqual(codes);
  },
);

describe("fallback", () => {
  async function pair(first, second) {
    const [main, spare] = [await mock(first), await mock(second)];
    const hosts = { main: { url: main.url }, spare: { url: spare.url, api: "anthropic" } };
    const settings = {
      hosts,
      default: { model: "main:a" },
      fallback: ["main:a", "spare:b"],
      retry: { max: 1, base_delay: 0 },
    };
    return { main, spare, ...rig(settings) };
  }

  test("takes over from a host that stays down, and the next step does not wait for that host", async () => {
    const { ask, main, notices } = await pair({ status: 503 }, "spare");
    const { message } = await ask();
    expect(message).toMatchObject({ text: "spare", model: "spare:b" });
    await ask({ messages: [user("hi"), assistant("spare", message), user("more")] });
    expect(main.requests).toHaveLength(2);
    expect(notices.map(({ code }) => code)).toEqual(["retry", "fallback"]);
  });

  test("is not used for a request that the host refuses", async () => {
    const { ask, spare } = await pair({ status: 400 }, "spare");
    await expect(ask()).rejects.toMatchObject({ kind: "bad_request" });
    expect(spare.requests).toEqual([]);
  });

  test("names every host when all fail", async () => {
    const { ask } = await pair({ status: 503 }, { status: 401 });
    await expect(ask()).rejects.toMatchObject({
      kind: "server",
      message: expect.stringMatching(/host main .* host spare /),
    });
  });
});

test("a caller's own error is not taken for the host's", async () => {
  const host = await mock();
  const full = Object.assign(new Error("The disk is full."), { code: "ENOSPC" });
  const onDelta = () => {
    throw full;
  };
  await expect(rigAt(host.url).ask({}, { onDelta })).rejects.toBe(full);
  expect(host.requests).toHaveLength(1);
});

test("a stand-in key does not hide what an error means", async () => {
  const host = await mock({ status: 400, body: { error: llamaOverflow } });
  await expect(
    rigAt(host.url, { api_key_env: "KEY" }, {}, { KEY: "x" }).ask(),
  ).rejects.toMatchObject({ sizes });
});

test("a server that does not speak HTTP, and a proxy that is no address, are named", async () => {
  const { root } = await listen((request) => request.socket.end("SSH-2.0\r\n"));
  await expect(rigAt(root).ask()).rejects.toMatchObject({ kind: "unreachable" });
  await expect(rigAt(root, {}, {}, { http_proxy: "http://[" }).ask()).rejects.toThrow(
    "proxy variables",
  );
});

test("a server.host that is no name is a mistake in the config", async () => {
  await expect(rig({ server: { host: "http://box" } }).models.resolve("m")).rejects.toMatchObject({
    code: "bad_config",
  });
});
