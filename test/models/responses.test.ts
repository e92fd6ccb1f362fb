import { describe, expect, test, vi } from "vitest";
import { createEndpoint } from "../../api/models/hosts/endpoints.ts";
import { RESPONSES, selectProtocol } from "../../api/models/protocols/select.ts";
import { delta, ended, events, listen, sse } from "./raw-host.ts";
import { assistant, call, image, READ, result, rigAt, user } from "./rig.ts";

const refusal = (message, fields = {}) => ({
  status: 400,
  body: JSON.stringify({ error: { message, ...fields } }),
});
const USE_RESPONSES = refusal(
  "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
  { type: "invalid_request_error", param: "reasoning_effort", code: null },
);

/** A host that sends clients on to its Responses route, which gives `answers` in turn and then repeats the last. */
async function host(...answers) {
  const [routes, requests] = [[], []];
  const { root } = await listen(async (request, response) => {
    const sent = Buffer.concat(await request.toArray()).toString();
    routes.push(request.url);
    let answer = USE_RESPONSES;
    if (request.url === "/v1/responses")
      answer = answers[requests.push(JSON.parse(sent)) - 1] ?? answers.at(-1);
    const { status = 200, body = answer } = answer;
    response.writeHead(status);
    for (const byte of Buffer.from(body)) response.write(Buffer.of(byte));
    response.end();
  });
  return {
    routes,
    requests,
    ...rigAt(root, { vision: true, window_tokens: 9999 }, { retry: { max: 1, base_delay: 0 } }),
  };
}

const usage = {
  input_tokens: 100,
  input_tokens_details: { cached_tokens: 60, cache_write_tokens: 10 },
  output_tokens: 7,
};
const summary = ["Look", "Then act"].map((text) => ({ type: "summary_text", text }));
const thought = { id: "rs_1", type: "reasoning", summary, encrypted_content: "whole" };
const said = (text, phase) => ({
  id: `msg_${text}`,
  type: "message",
  content: [{ type: "output_text", text }],
  phase,
});
const called = (json) => ({
  id: "fc_1",
  type: "function_call",
  call_id: "call_1",
  name: "read",
  arguments: json,
});

function itemEvents(item) {
  const deltas = (type, parts = []) =>
    parts.flatMap(({ text = "" }, index) =>
      [...text].map((letter) => ({
        type,
        item_id: item.id,
        delta: letter,
        ...(item.summary && { summary_index: index }),
      })),
    );
  return [
    {
      type: "response.output_item.added",
      item: { id: item.id, type: item.type, encrypted_content: "part" },
    },
    ...deltas("response.reasoning_summary_text.delta", item.summary),
    ...deltas("response.output_text.delta", item.content),
    { type: "response.output_item.done", item },
  ];
}

const created = {
  type: "response.created",
  response: { status: "in_progress", error: null, output: [] },
};
const closing = (status, fields) => ({
  type: `response.${status}`,
  response: { status, error: null, usage, ...fields },
});
const stream = (...output) =>
  events(created, ...output.flatMap(itemEvents), closing("completed", { output }));
const OK = stream(said("ok"));

test.each([
  ["https://api.openai.com/v1", true],
  ["https://eu.api.openai.com", true],
  ["https://api.openai.com.example/v1", false],
  ["http://box:8000/v1", false],
])("%s starts on the Responses API: %s", (url, responses) => {
  const protocol = selectProtocol({
    host: createEndpoint("x", { url, api: "openai" }, "config"),
    quirks: {},
  });
  expect(protocol === RESPONSES).toBe(responses);
});

test("a host that names the Responses API gets it from then on", async () => {
  const { ask, routes, requests, notices } = await host(OK);
  await ask({ thinking: "high", maxTokens: 1 });
  await ask();
  expect([routes, notices]).toEqual([
    ["/v1/chat/completions", "/v1/responses", "/v1/responses"],
    [],
  ]);
  expect(requests[0]).toEqual({
    model: "m",
    stream: true,
    store: false,
    max_output_tokens: 16,
    reasoning: { effort: "high", summary: "auto" },
    instructions: "Be brief.",
    tools: [{ type: "function", ...READ, strict: false }],
    input: [{ type: "message", role: "user", content: "hi" }],
  });
});

test("a gateway that lacks the route is asked for a chat completion with no effort", async () => {
  const { root } = await listen(async (request, response) => {
    const sent = Buffer.concat(await request.toArray()).toString();
    if (request.url !== "/v1/chat/completions") response.writeHead(404).end();
    else if (sent.includes("reasoning_effort")) response.writeHead(400).end(USE_RESPONSES.body);
    else response.end(sse(delta({ content: "ok" })) + ended());
  });
  const { ask, notices } = rigAt(root);
  expect((await ask({ thinking: "high" })).message.text).toBe("ok");
  expect(notices.map(({ code }) => code)).toEqual(["thinking_unsupported"]);
});

test("a thinking form that Chat Completions refused is no reason to skip one here", async () => {
  const efforts = [];
  const { root } = await listen(async (request, response) => {
    const sent = JSON.parse(Buffer.concat(await request.toArray()).toString());
    if (sent.chat_template_kwargs?.enable_thinking === false)
      return response.writeHead(400).end("Unknown parameter: 'chat_template_kwargs'.");
    if (sent.messages) return response.writeHead(400).end(USE_RESPONSES.body);
    efforts.push(sent.reasoning?.effort);
    return response.end(OK);
  });
  await rigAt(root).ask({ thinking: "off" });
  expect(efforts).toEqual(["none"]);
});

describe("a reply with reasoning, two messages and a call", () => {
  const reply = stream(
    thought,
    said("Né", "commentary"),
    called('{"path":"a"}'),
    said("Done", "final_answer"),
  );
  const history = (message) => [
    user("hi"),
    assistant("", message),
    result(message.tool_calls[0].id, "text"),
  ];

  test("is shown as it is stored", async () => {
    const { ask, shown } = await host(reply);
    const { message, finish } = await ask({}, { onReset: () => expect.unreachable() });
    expect([shown, finish]).toEqual([
      { text: "Né\n\nDone", reasoning: "Look\n\nThen act" },
      "stop",
    ]);
    expect(message).toMatchObject({
      ...shown,
      tool_calls: [{ name: "read", arguments: { path: "a" } }],
      usage: { input_tokens: 100, cached_tokens: 60, output_tokens: 7 },
    });
  });

  test("goes back in its order, with its phases and without the host's ids", async () => {
    const { ask, requests } = await host(reply);
    const { message } = await ask();
    await ask({ messages: history(message) });
    const call_id = message.tool_calls[0].id;
    expect(requests[1].input.slice(1)).toEqual([
      { type: "reasoning", summary, encrypted_content: "whole" },
      { type: "message", role: "assistant", content: "Né", phase: "commentary" },
      { type: "function_call", call_id, name: "read", arguments: '{"path":"a"}' },
      { type: "message", role: "assistant", content: "Done", phase: "final_answer" },
      { type: "function_call_output", call_id, output: "text" },
    ]);
  });

  test("goes back without its reasoning once the host cannot decrypt that", async () => {
    const stale = refusal("The encrypted content could not be verified.", {
      code: "invalid_encrypted_content",
    });
    const { ask, requests } = await host(reply, stale, OK);
    const messages = history((await ask()).message);
    await ask({ messages });
    await ask({ messages });
    expect(requests.map(({ input }) => input[1]?.type)).toEqual([
      undefined,
      "reasoning",
      "message",
      "message",
    ]);
  });
});

test("images go in the prompt and in the tool result that has them", async () => {
  const { ask, requests } = await host(OK);
  const images = [image("a")];
  const step = [assistant("", { tool_calls: [call("c")] }), result("c", "shot", { images })];
  await ask({ messages: [user("", { images }), ...step] });
  const part = { type: "input_image", image_url: "data:image/png;base64,YQ==", detail: "auto" };
  const [prompt, , output] = requests[0].input;
  expect([prompt.content, output.output]).toEqual([
    [part],
    [{ type: "input_text", text: "shot" }, part],
  ]);
});

test.each([
  [
    "off",
    "Unsupported value: 'none' is not supported with the 'm' model.",
    "reasoning.effort",
    "low",
  ],
  [
    "high",
    "Your organization must be verified to generate reasoning summaries.",
    "reasoning.summary",
    "high",
  ],
])("thinking %s has a second form", async (thinking, words, param, effort) => {
  const { ask, requests } = await host(refusal(words, { param }), OK);
  await ask({ thinking });
  expect(requests[1].reasoning).toEqual({ effort });
});

const incomplete = (reason, ...output) =>
  events(closing("incomplete", { incomplete_details: { reason }, output }));

test.each([
  [
    "a call that the cap cut",
    incomplete("max_output_tokens", called('{"pa')),
    { finish: "length", message: { tool_calls: [{ error: expect.stringContaining("cut off") }] } },
  ],
  ["a filtered reply", incomplete("content_filter"), { finish: "refusal" }],
  [
    "a refusal",
    stream({ type: "message", content: [{ type: "refusal", refusal: "No." }] }),
    { finish: "refusal", message: { text: "No." } },
  ],
  [
    "a reply that is not streamed",
    JSON.stringify({ object: "response", status: "completed", error: null, output: [said("ok")] }),
    { finish: "stop", message: { text: "ok" } },
  ],
])("reads %s", async (_, answer, reply) => {
  expect(await (await host(answer)).ask()).toMatchObject(reply);
});

const failed = (code) =>
  events(created, closing("failed", { error: { code, message: "It failed." } }));

test.each([
  ["an overflow", failed("context_length_exceeded"), "overflow", 1],
  ["a server's error", failed("server_error"), "server", 2],
  ["a refused prompt", failed("invalid_prompt"), "bad_request", 1],
  ["a policy", failed("bio_policy"), "bad_request", 1],
  ["the wrong region", failed("data_residency_mismatch"), "bad_request", 1],
  ["a bad image", failed("image_too_large"), "bad_request", 1],
  [
    "an error event",
    sse({ type: "error", code: "rate_limit_exceeded", message: "Later." }),
    "rate_limit",
    2,
  ],
  ["a stream with no end", events(created, ...itemEvents(called("{}"))), "server", 2],
])("%s is a failure", async (_, answer, kind, count) => {
  const { ask, requests } = await host(answer);
  await expect(ask()).rejects.toMatchObject({ kind });
  expect(requests).toHaveLength(count);
});

test("a new worker keeps a conversation on the Responses API, though no reply had reasoning", async () => {
  const { message } = await (await host(OK)).ask();
  const { ask, routes } = await host(OK);
  const onReshaped = vi.fn();
  await ask({ messages: [user("a"), assistant("", message), user("b")] }, { onReshaped });
  expect([routes, onReshaped.mock.calls]).toEqual([["/v1/responses"], []]);
});

test("a conversation that another one's refusal moves to the Responses API is reported as reshaped, once", async () => {
  const { ask } = await host(OK);
  await ask();
  const onReshaped = vi.fn();
  const counted = { input_tokens: 9, output_tokens: 1, cached_tokens: 0 };
  const messages = [user("a"), assistant("by chat", { model: "box:m", usage: counted }), user("b")];
  const { message } = await ask({ messages }, { onReshaped });
  expect(onReshaped).toHaveBeenCalledTimes(1);
  await ask({ messages: [...messages, assistant("", message), user("c")] }, { onReshaped });
  expect(onReshaped).toHaveBeenCalledTimes(1);
});

test("a conversation that has been to the Responses API stays there, and an overflow lowers its cap", async () => {
  const said =
    "maximum context length is 16000 tokens. However, you requested 32000 tokens (2000 in the messages, 30000 in the completion)";
  const { ask, routes, requests } = await host(refusal(`This model's ${said}`), OK);
  const earlier = assistant("ok", { model: "box:m", host_data: { items: [] } });
  await ask({ messages: [user("a"), earlier, user("b")], maxTokens: 30_000 });
  expect(routes).toEqual(["/v1/responses", "/v1/responses"]);
  expect(requests.map((request) => request.max_output_tokens)).toEqual([30_000, 14_000]);
});
