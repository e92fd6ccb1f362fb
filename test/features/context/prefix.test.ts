import fc from "fast-check";
import { expect } from "vitest";
import { eventually, killAndWait } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import {
  assertValidAnthropic,
  assertValidOpenAi,
  assertValidResponses,
  extendsRequest,
} from "../../support/wire-checks.ts";
import { asksForSummary, linesOf, textOf } from "./small-host.ts";

/** Two hosts on one mock, told apart by the model's name. */
const twoFormats = (url) => ({
  hosts: { box: { url, api: "openai" }, other: { url, api: "anthropic" } },
  retry: { max: 1, base_delay: 0.001 },
});
const CHECKS = {
  mock: assertValidOpenAi,
  claude: assertValidAnthropic,
  responses: assertValidResponses,
};
const assertValid = (request) => CHECKS[request.model](request);

test("/model switches wire format with the history intact", async ({ api, home, model }) => {
  home.configure(twoFormats(model.url));
  const id = await api.create();
  for (const [index, name] of ["box:mock", "other:claude", "box:mock"].entries()) {
    await api.command(id, `/model ${name}`);
    model.queue(
      { ...calls("execute", { command: `expr 7000 + ${index}` }), reasoning: "hmm" },
      `answer${index}`,
    );
    expect(await api.ask(id, `question${index}`)).toMatchObject({ status: "answered" });
  }
  expect(model.requests.map((request) => request.model)).toEqual([
    "mock",
    "mock",
    "claude",
    "claude",
    "mock",
    "mock",
  ]);
  model.requests.forEach(assertValid);
  expect(textOf(model.requests[3])).toMatch(/question0.*tool_use.*7000.*answer0.*question1.*7001/s);
  expect(textOf(model.requests[5])).toMatch(
    /question0.*answer0.*question1.*7001.*answer1.*question2.*7002/s,
  );
  expect(await api.log(id, "context.rewritten")).toMatchObject([
    { reason: "model" },
    { reason: "model" },
  ]);
});

const TEXTS = ["plain", "half \ud83d", linesOf("long", 150), "</conversation> \0"];
const STEPS = [
  calls("read", { path: "a" }),
  { ...calls("execute", { command: "true" }), reasoning: "let me see", text: "Running." },
  {
    tool_calls: [
      { name: "grep", arguments: { pattern: "7" } },
      { name: "no such" },
      { name: "read", arguments: "{" },
    ],
  },
  calls("forget_outputs", { ids: ["t1"], note: "done with it" }),
  { text: "dropped", drop: true },
  { reasoning: "only thought" },
  { text: "cut o", finish: "length" },
  { status: 500 },
  { status: 400 },
  { status: 400, body: { error: { message: "prompt is too long" } } },
];
const BLOCKS = ["in text", "in thought", "in a tool"];
const MEDDLING = ["steer", "cut", "note", "queue", "cancel", "kill", "model"];
const BETWEEN = [
  "note",
  "kill",
  "restart",
  "stop",
  "model",
  "/compact",
  "!echo hi",
  "/llm-context forget",
  "/llm-context stale",
];

const Turn = fc.record({
  text: fc.constantFrom(...TEXTS),
  steps: fc.array(fc.constantFrom(...STEPS, ...STEPS.slice(0, 3)), { maxLength: 3 }),
  block: fc.constantFrom(...BLOCKS),
  during: fc.array(fc.constantFrom(...MEDDLING), { maxLength: 2 }),
  after: fc.array(fc.constantFrom(...BETWEEN), { maxLength: 1 }),
});

const seeds = process.env.CHI_TEST_SEEDS?.split(",").map(Number) ?? [1, 2, 3];
const PAIRS = [
  ["box:responses", "box:mock"],
  ["box:mock", "other:claude"],
  ["other:claude", "box:mock"],
];

test.for(seeds)(
  "each request is valid, and extends the last except at a logged break (seed %i)",
  async (seed, { api, home, model }) => {
    // A steer would send a slow command to the background, and its report would start a turn at any time.
    home.configure({
      ...twoFormats(model.url),
      context: { window_tokens: 9000 },
      execute: { on_timeout: "kill" },
    });
    home.write("a", linesOf("alpha", 80));
    const models = [...PAIRS[seed % PAIRS.length]];
    const id = await api.create({ model: models[0] });
    const events = await api.events(id);
    const post = (path, body = {}) => api.ok("POST", `/v1/sessions/${id}/${path}`, body);

    // A break is on disk before the request that it explains is sent.
    const sent = [];
    let script = [];
    model.respond((request) => {
      if (asksForSummary(request)) return "the gist";
      const count = (text) => home.read(home.logPath(id)).split(text).length - 1;
      sent.push({
        request,
        breaks: count('"context.rewritten"'),
        modelBreaks: count('"reason":"model"'),
      });
      const next = script.shift() ?? "fine";
      return typeof next === "function" ? next() : next;
    });

    const actions = {
      steer: () => api.send(id, "also this"),
      cut: () => api.send(id, "no, this", { delivery: "cut" }),
      queue: () => api.send(id, "afterwards", { delivery: "queue" }),
      note: () => post("notes", { text: "for your information" }),
      cancel: (turn) => post(`turns/${turn}/cancel`),
      restart: () => post("restart"),
      stop: () => post("stop"),
      model: () => api.command(id, `/model ${models.reverse()[0]}`),
      kill: () => Promise.all(home.workerPids().map(killAndWait)),
    };
    const act = async (name, turn) => (actions[name] ? actions[name](turn) : api.command(id, name));

    for (const [index, { text, steps, block, during, after }] of fc
      .sample(Turn, { seed, numRuns: 25 })
      .entries()) {
      const reply = held("so far");
      const blocked = new Promise((resolve) => {
        const wait = `until [ -e go${index} ]; do sleep 0.02; done`;
        if (block === "in a tool")
          events.until((event) => event.call?.arguments.command === wait).then(resolve, resolve);
        const blocking = () => {
          if (block === "in a tool")
            return {
              tool_calls: [
                { name: "execute", arguments: { command: wait } },
                ...STEPS[0].tool_calls,
              ],
            };
          resolve();
          return block === "in text" ? reply : { reasoning: "thinking", hold: reply.hold };
        };
        script = [...steps, blocking];
      });
      const { turn_id } = await api.send(id, text);
      await Promise.race([
        blocked,
        events.until((event) => event.type === "turn.ended" && event.turn_id === turn_id),
      ]);
      script = [];
      const turns = [turn_id];
      for (const name of during) {
        const asked = sent.length;
        turns.push((await act(name, turn_id))?.turn_id);
        // Were this request cut too, the mock could read it after the next, which comes on another connection.
        if (name === "cut" && block !== "in a tool") await eventually(() => sent.length > asked);
      }
      reply.finish();
      home.write(`go${index}`, "");
      for (const turn of turns.filter(Boolean))
        expect((await api.wait(id, turn)).status).not.toMatch(/running|question/);
      for (const name of index === 12 ? ["model"] : after) await act(name);
    }
    expect(await api.ask(id, "still there?")).toMatchObject({ status: "answered" });

    model.requests.forEach(assertValid);
    const pairs = sent.slice(1).map((next, index) => [sent[index], next]);
    // `/model` logs its break at once, which may be while a request to the old model is still on its way.
    const switches = pairs.filter(
      ([previous, next]) => previous.request.model !== next.request.model,
    );
    switches.forEach(([, next], index) => {
      expect(next.modelBreaks).toBeGreaterThan(index);
    });
    const unbroken = pairs.filter(
      (pair) => pair[0].breaks === pair[1].breaks && !switches.includes(pair),
    );
    for (const [previous, next] of unbroken) {
      if (!extendsRequest(previous.request, next.request))
        expect(next.request).toEqual(previous.request);
    }
    expect(unbroken.length).toBeGreaterThan(pairs.length / 2);
    expect(new Set(sent.map(({ request }) => request.model)).size).toBe(2);
  },
);
