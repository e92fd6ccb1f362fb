import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished, vi } from "vitest";
import { findJson } from "../../../api/features/context/find-json.ts";
import { parseOutput, schemaFault } from "../../../api/features/context/json-schema.ts";
import { calls, test } from "../../support/fixtures.ts";
import { stall } from "../../support/stall.ts";
import { extendsRequest } from "../../support/wire-checks.ts";
import { asksForSummary, lastText, textOf } from "./small-host.ts";

test("an empty answer is asked for again once, a little warmer", async ({ api, home, model }) => {
  const id = await api.create();
  model.queue({ reasoning: "hmm" }, "there", "", " \n");
  expect(await api.ask(id, "one")).toMatchObject({ status: "answered", text: "there" });
  expect(lastText(model.requests[1])).toContain("Your reply was empty");
  expect(await api.ask(id, "two")).toMatchObject({ status: "no_answer" });
  expect(model.requests.map((request) => request.temperature)).toEqual([
    undefined,
    0.6,
    undefined,
    0.6,
  ]);

  model.queue({ finish: "refusal" }, "");
  expect((await api.ask(id, "three")).detail).toContain("declined");
  home.configure({ retry: { empty_answer: 0 } });
  expect(await api.ask(id, "four")).toMatchObject({ status: "no_answer" });
  expect(model.requests).toHaveLength(6);
});

test("an empty reply near the window is taken for an overflow", async ({ api, home, model }) => {
  home.configure({ models: { mock: { window_tokens: 20_000 } }, retry: { empty_answer: 0 } });
  const id = await api.create();
  await api.ask(id, "old ".repeat(8000));
  model.queue({ usage: { input_tokens: 19_500 } });
  model.respond((request) => (asksForSummary(request) ? "SUMMARY" : "at last"));
  expect(await api.ask(id, "new")).toMatchObject({ status: "answered", text: "at last" });
  expect(textOf(model.requests.at(-1))).toContain("SUMMARY");
});

test("a reply that was cut off is continued, and fails when it never ends", async ({
  api,
  model,
}) => {
  const id = await api.create();
  model.queue({ text: "One, t", finish: "length" }, "wo.", "Short.");
  expect(await api.ask(id, "count")).toMatchObject({ status: "answered", text: "One, two." });
  expect(await api.ask(id, "again")).toMatchObject({ text: "Short." });

  model.respond(() => ({ text: "on ", finish: "length" }));
  const outcome = await api.ask(id, "ramble");
  expect(outcome).toMatchObject({
    status: "failed",
    text: "on on on ",
    detail: expect.stringContaining("max_tokens"),
  });
});

test("a model that repeats a call with one result is told so, then stopped", async ({
  api,
  model,
}) => {
  const id = await api.create();
  model.respond(() => calls("execute", { command: "echo same" }));
  expect(await api.ask(id, "go")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("execute 6 times"),
  });
  const told = model.requests.map((request) => lastText(request).includes("the same call"));
  expect(told).toEqual([false, false, false, true, false, false]);
  model.queue(calls("execute", { command: "echo same" }), "done");
  expect(await api.ask(id, "once more")).toMatchObject({ status: "answered" });
});

test.for(["echo x >> n; wc -l < n", "sleep 0; echo not yet"])(
  "%s is no loop",
  async (command, { api, model }) => {
    model.queue(...Array(7).fill(calls("execute", { command })), "done");
    expect(await api.ask(await api.create(), "go")).toMatchObject({ status: "answered" });
    expect(textOf(model.requests.at(-1))).not.toContain("the same call");
  },
);

const COUNT = {
  type: "object",
  properties: { n: { type: "integer" } },
  required: ["n"],
  additionalProperties: false,
};

test("output is valid against the schema, after a repair if need be", async ({ api, model }) => {
  const id = await api.create();
  await api.ask(id, "hello");
  model.queue('{"n": "three"}', 'Here:\n```json\n{"n": 3}\n```');
  expect(await api.ask(id, "count", { output_schema: COUNT })).toMatchObject({
    status: "answered",
    output: { n: 3 },
  });
  expect(lastText(model.requests[1])).toContain(JSON.stringify(COUNT));
  expect(extendsRequest(model.requests[0], model.requests[1])).toBe(true);
  expect(lastText(model.requests[2])).toContain("/n must be integer");
  expect(await api.ask(id, "plain")).not.toHaveProperty("output");

  model.queue("null");
  expect(await api.ask(id, "nothing", { output_schema: { type: "null" } })).toHaveProperty(
    "output",
    null,
  );
});

test("an answer that stays invalid, or is empty, fails with the reason", async ({ api, model }) => {
  const id = await api.create();
  model.respond(() => '{"n": 1, "extra": 2}');
  const outcome = await api.ask(id, "count", { output_schema: COUNT });
  expect(outcome).toMatchObject({ status: "failed", detail: expect.stringContaining('("extra")') });
  expect(outcome).not.toHaveProperty("output");
  expect(model.requests).toHaveLength(3);
  model.respond(() => "");
  expect(await api.ask(id, "count", { output_schema: COUNT })).toMatchObject({ status: "failed" });
});

test("a bad schema is refused before a session exists, and a slow one ends only its turn", async ({
  api,
  home,
  model,
}) => {
  for (const fields of [
    { output_schema: { type: "whole" } },
    { output_schema: {}, prompt: "/stats", commands: true },
  ]) {
    const { status, body } = await api.call("POST", "/v1/sessions", {
      dir: home.dir,
      prompt: "go",
      ...fields,
    });
    expect([status, body.code]).toEqual([400, "invalid_request"]);
  }
  expect((await api.get("/v1/sessions")).items).toEqual([]);

  const id = await api.create();
  model.queue(`"${"a".repeat(60)}!"`);
  const outcome = await api.ask(id, "go", {
    output_schema: { type: "string", pattern: "^(a+)+$" },
  });
  expect(outcome).toMatchObject({ status: "failed", detail: expect.stringContaining("Simplify") });
  expect(await api.ask(id, "still there?")).toMatchObject({ status: "answered" });
});

test("a schema is not blamed for time in which the process did not run", () => {
  const heldUp = vi.spyOn(Ajv2020.prototype, "compile").mockImplementationOnce(() => {
    stall(60_000);
  });
  onTestFinished(() => heldUp.mockRestore());
  expect(parseOutput(COUNT, '{"n": 3}')).toEqual({ output: { n: 3 } });
});

const doubling = Object.fromEntries(
  Array.from({ length: 60 }, (_, n) => [
    `d${n}`,
    { allOf: Array(2).fill({ $ref: `#/$defs/d${n + 1}` }) },
  ]),
);

test.for([
  [{ $ref: "https://schemas.invalid/a.json" }, "must point into the schema"],
  [{ $ref: "#" }, "without end"],
  [{ $ref: "#/$defs/d0", $defs: { ...doubling, d60: { not: { type: "string" } } } }, "Simplify"],
  [{ description: "x".repeat(70_000) }, "over 65536 bytes"],
  [{ pattern: "(" }, "regular expression"],
  [{ required: "n" }, "/required must be array"],
  [{ $async: true }, "$async"],
  [{ $schema: "mine" }, "$schema must name"],
])("unusable schema %#", ([schema, why]) => {
  expect(schemaFault(schema)).toContain(why);
});

test.for([
  [{ $schema: "http://json-schema.org/draft-04/schema#", id: "a", type: "integer" }, 1, 1.5],
  [
    { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] },
    ["a", 1],
    [1],
  ],
  [
    { $schema: "https://json-schema.org/draft/2019-09/schema", dependentRequired: { a: ["b"] } },
    {},
    { a: 1 },
  ],
  [
    { $schema: "https://json-schema.org/draft/2020-12/schema", prefixItems: [{ const: 1 }] },
    [1],
    [2],
  ],
  [{ items: [{ type: "string" }] }, ["a"], [1]],
  [{ type: "string", format: "date", "x-mine": 1 }, "2024-02-29", "2023-02-29"],
  [{ pattern: "^a\\_b$" }, "a_b", "ab"],
  [{ required: ["constructor"] }, { constructor: 1 }, {}],
  [{ type: "array", items: { $ref: "#" } }, [[[]]], JSON.parse("[".repeat(80) + "]".repeat(80))],
])("schema %j tells good from bad", ([schema, good, bad]) => {
  expect(schemaFault(schema)).toBeUndefined();
  expect(parseOutput(schema, JSON.stringify(good))).toEqual({ output: good });
  expect(parseOutput(schema, JSON.stringify(bad))).toMatchObject({ mendable: true });
});

test.for([
  ["\uFEFF 42\r\n", [42]],
  [
    'Draft:\r\n```\r\n{"a":1}\r\n```\r\nFinal {}:\r\n```json\r\n{"a":2}\r\n```',
    [{ a: 2 }, { a: 1 }],
  ],
  ['See [1]. It is {"a": "}\\"", "b": [2]}, I think.', [{ a: '}"', b: [2] }]],
  ["[1]", [[1]]],
  ['An open [ bracket, then {"a":1}', [{ a: 1 }]],
  ['{"outer": {"a":1}, "cut', []],
  ['{"outer": {"a":1},}', []],
  ["no json", []],
])("the JSON in %j is found", ([text, values]) => {
  expect(findJson(text)).toEqual(values);
});

test("a whole number that would lose digits is not passed on as another", () => {
  expect(parseOutput({}, '{"id": -9007199254740993}')).toMatchObject({
    fault: expect.stringContaining("as a string"),
  });
  const output = {
    id: "9007199254740993",
    size: 1e21,
    exact: 1234567890123456,
    part: 0.12345678901234568,
  };
  expect(parseOutput({}, JSON.stringify(output))).toEqual({ output });
});
