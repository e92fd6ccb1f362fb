import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { formatTranscript } from "../../../api/features/context/transcript.ts";
import { calls, test } from "../../support/fixtures.ts";
import { extendsRequest } from "../../support/wire-checks.ts";
import { asksForSummary, lastText, limitWindow, linesOf, textOf, tokensOf } from "./small-host.ts";

const WINDOW = 8000;
const known = { models: { mock: { window_tokens: WINDOW } } };
const summarising = (otherwise) => (request) =>
  asksForSummary(request) ? "<think>SECRET</think>GIST" : otherwise();

/** Replies that read `count` different files, then answer. */
function reading(home, count) {
  let step = 0;
  return () => {
    if (++step > count) return "done";
    home.write(`f${step}`, linesOf(`file${step}`, 60));
    return calls("read", { path: `f${step}` });
  };
}

test("a long turn is compacted before it overflows, by a request that extends the last", async ({
  api,
  home,
  model,
}) => {
  home.configure(known);
  const refused = limitWindow(model, WINDOW, summarising(reading(home, 30)));
  const id = await api.create();
  expect(await api.ask(id, "Read them ALL")).toMatchObject({ status: "answered", text: "done" });

  expect(refused.map(tokensOf)).toEqual([]);
  const at = model.requests.findIndex(asksForSummary);
  const [before, summary, after] = model.requests.slice(at - 1);
  expect(extendsRequest(before, summary)).toBe(true);
  expect(tokensOf(summary) + summary.max_tokens).toBeLessThan(WINDOW * 1.02);
  expect(after.messages[1].content).toMatch(/GIST.*Read them ALL/s);
  expect(textOf(after)).not.toMatch(/SECRET|file1 line/);
  expect(after.messages.slice(-4)).toEqual(summary.messages.slice(-5, -1));
  expect(textOf(model.requests.at(-1)).match(/Read them ALL/g)).toHaveLength(1);

  const breaks = await api.log(id, "context.rewritten");
  expect(breaks.length).toBeLessThan(6);
  expect(Math.abs(breaks[0].used_tokens / tokensOf(after) - 1)).toBeLessThan(0.1);
  expect((await api.log(id, "notice")).filter(({ code }) => code === "compacted")).toHaveLength(
    breaks.length,
  );
  expect(await api.log(id, "tool.finished")).toHaveLength(30);
});

test.for([true, false])(
  "an overflow is recovered from (sizes told: %s)",
  async (sizes, { api, model }) => {
    const id = await api.create();
    for (let turn = 0; turn < 12; turn++) await api.ask(id, linesOf(`turn${turn}`, 350));
    const refused = limitWindow(
      model,
      WINDOW,
      summarising(() => "fits"),
      { sizes },
    );
    expect(await api.ask(id, "and now?")).toMatchObject({ status: "answered", text: "fits" });
    expect(lastText(model.requests.at(-1))).toBe("and now?");
    if (sizes) expect(refused).toHaveLength(1);
    expect(textOf(model.requests.at(-1))).toContain("GIST");
  },
);

test.for([{ status: 400 }, "", calls("glob", { pattern: "*" })])(
  "when a summary request gets %j, old parts are dropped",
  async (failure, { api, home, model }) => {
    home.configure(known);
    const next = reading(home, 20);
    limitWindow(model, WINDOW, (request) => (asksForSummary(request) ? failure : next()));
    const id = await api.create();
    expect(await api.ask(id, "Read them ALL")).toMatchObject({ status: "answered" });
    expect(model.requests.at(-1).messages[1].content).toMatch(
      /Excerpts.*calls read.*Read them ALL/s,
    );
    expect((await api.log(id, "notice")).at(-1)).toMatchObject({
      code: "compacted",
      level: "warn",
    });
  },
);

test("no history is dropped over an outage or a cancel", async ({ api, model }) => {
  const id = await api.create();
  for (const word of ["first", "second"]) await api.ask(id, word);
  model.queue({ status: 401 }, { hang: true });
  expect(await api.command(id, "/compact")).toMatchObject({ status: "failed" });
  const arrived = model.nextRequest();
  const { turn_id } = await api.send(id, "/compact", { commands: true });
  await arrived;
  await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  expect(await api.wait(id, turn_id)).toMatchObject({ status: "canceled" });
  expect(await api.log(id, "context.rewritten")).toEqual([]);
});

test("/compact summarises on demand, with a focus, and a restart keeps the result", async ({
  api,
  model,
}) => {
  const id = await api.create();
  expect((await api.command(id, "/compact")).text).toContain("nothing to compact");
  for (const word of ["apples", "pears", "plums"]) await api.ask(id, word);
  model.queue("GIST");
  expect(await api.command(id, "/compact the fruit")).toMatchObject({
    text: expect.stringContaining("summarised"),
  });
  expect(lastText(model.requests.at(-1))).toContain("focus on: the fruit");
  await api.ask(id, "next");
  expect(textOf(model.requests.at(-1))).toMatch(/^(?!.*apples).*GIST/s);
  await api.ok("POST", `/v1/sessions/${id}/restart`, {});
  await api.ask(id, "later");
  expect(extendsRequest(...model.requests.slice(-2))).toBe(true);
});

test("a prompt larger than the window is cut to its ends, and the whole is in a file", async ({
  api,
  model,
}) => {
  limitWindow(
    model,
    WINDOW,
    summarising(() => "ok"),
  );
  const id = await api.create();
  const prompt = `START ${"日本語😀 ".repeat(40_000)} END`;
  expect(await api.ask(id, prompt)).toMatchObject({ status: "answered" });
  const [, path] = lastText(model.requests.at(-1)).match(/^START.*Read parts of (\S+)\].*END$/s);
  expect(readFileSync(path, "utf8")).toBe(prompt);
  expect(await api.ask(id, "more")).toMatchObject({ status: "answered" });
});

test.for([
  ["a result", calls("read", { path: "big" })],
  ["a call", calls("write", { path: "copy", content: linesOf("big", 3000) })],
  ["a thought", { ...calls("glob", { pattern: "*" }), reasoning: linesOf("big", 3000) }],
  [
    "a crowd of results",
    { tool_calls: Array(150).fill({ name: "read", arguments: { path: "big", end_line: 30 } }) },
  ],
])("%s larger than the window does not end the turn", async ([, reply], { api, home, model }) => {
  home.configure({ ...known, max_tool_output_chars: 100_000 });
  home.write("big", linesOf("big", 3000));
  model.queue(reply);
  const refused = limitWindow(
    model,
    WINDOW,
    summarising(() => "ok"),
  );
  expect(await api.ask(await api.create(), "THE TASK")).toMatchObject({
    status: "answered",
    text: "ok",
  });
  expect(textOf(model.requests.at(-1))).toContain("THE TASK");
  expect(refused.map(tokensOf)).toEqual([]);
});

test("a window barely larger than the system prompt works, and a smaller one says what to do", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  await api.ask(id, "remember ME");
  const fixed = tokensOf(model.requests[0]);
  limitWindow(model, fixed - 100, () => "ok", { sizes: false });
  expect(await api.ask(id, "hi")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("larger window"),
  });
  expect(await api.log(id, "context.rewritten")).toEqual([]);

  limitWindow(model, fixed + 500, summarising(reading(home, 8)));
  expect(await api.ask(id, "read")).toMatchObject({ status: "answered", text: "done" });
});

test("one dense message does not make the system prompt look too large", async ({ api, model }) => {
  model.respond((request) => {
    const tokens = tokensOf(request) + 5 * (textOf(request).split("@").length - 1);
    const error = { message: "exceeds the context size", n_ctx: 4000, n_prompt_tokens: tokens };
    return tokens > 4000
      ? { status: 400, body: { error } }
      : { text: "ok", usage: { input_tokens: tokens } };
  });
  expect(await api.ask(await api.create(), "@    ".repeat(20_000))).toMatchObject({
    status: "answered",
  });
});

test("the host's count is believed over the length of the text", async ({ api, home, model }) => {
  home.configure(known);
  const id = await api.create();
  for (const word of ["apples", "pears"]) await api.ask(id, word);
  model.queue({ text: "ok", usage: { input_tokens: 7500 } });
  await api.ask(id, "plums");
  model.respond(summarising(() => "fine"));
  await api.ask(id, "figs");
  expect(textOf(model.requests.at(-1))).toMatch(/^(?!.*apples).*GIST.*figs/s);
});

test("a host that calls everything an overflow is asked only a few times", async ({
  api,
  model,
}) => {
  const id = await api.create();
  for (let turn = 0; turn < 4; turn++) await api.ask(id, linesOf("some", 300));
  const refused = limitWindow(model, 0, () => "never", { sizes: false });
  expect(await api.ask(id, "go")).toMatchObject({ status: "failed" });
  expect(refused.filter((request) => !asksForSummary(request)).length).toBeLessThanOrEqual(5);
});

test("budget_tokens compacts early, cuts no prompt and keeps the output schema", async ({
  api,
  home,
  model,
}) => {
  home.configure({ llm_context: { budget_tokens: WINDOW } });
  const next = reading(home, 25);
  model.respond(summarising(() => ((reply) => (reply === "done" ? "7" : reply))(next())));
  const id = await api.create();
  expect(await api.ask(id, "count", { output_schema: { title: "TALLY" } })).toMatchObject({
    output: 7,
  });
  expect(Math.max(...model.requests.map(tokensOf))).toBeLessThan(WINDOW);
  expect(model.requests.at(-1).messages[1].content).toMatch(/GIST.*TALLY/s);
  const long = linesOf("long", 2000);
  await api.ask(id, long);
  expect(lastText(model.requests.at(-1))).toBe(long);
});

test("a transcript stays within its bound", () => {
  const text = fc
    .tuple(fc.string({ unit: "grapheme" }), fc.nat(300))
    .map(([word, times]) => word.repeat(times));
  const messages = fc.array(fc.record({ id: fc.constant(""), role: fc.constant("user"), text }), {
    maxLength: 200,
  });
  fc.assert(
    fc.property(messages, fc.integer({ min: 300, max: 20_000 }), (some, bytes) => {
      expect(Buffer.byteLength(formatTranscript(some, bytes))).toBeLessThan(bytes * 1.1 + 30);
    }),
    { seed: 4, numRuns: 100 },
  );
});

test("a steer and an answer outlast a poor summary word for word, after the prompt", async ({
  api,
  home,
  model,
}) => {
  home.configure(known);
  limitWindow(model, WINDOW, summarising(reading(home, 30)));
  model.queue(calls("ask_user_question", { question: "Which base?", options: ["test", "live"] }));
  const id = await api.create();
  const { question, turn_id } = await api.ask(id, "Remove the old tables");
  await api.send(id, "keep the old tables");
  await api.answer(id, question, { options: ["test"] });
  await api.wait(id, turn_id);

  expect((await api.log(id, "context.rewritten")).length).toBeGreaterThan(1);
  const text = textOf(model.requests.at(-1));
  expect(text).toMatch(/Remove the old tables.*Which base\?.*answer: test.*keep the old tables/s);
  expect(text.match(/keep the old tables/g)).toHaveLength(1);
});
