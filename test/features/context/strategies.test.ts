import sharp from "sharp";
import { expect } from "vitest";
import { killAndWait } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { extendsRequest } from "../../support/wire-checks.ts";
import { lastText, linesOf, textOf } from "./small-host.ts";

const read = (path, range = {}) => calls("read", { path, ...range });
const echo = (word) => calls("execute", { command: `echo ${word}` });
/** Its words are in its output alone: neither the command nor a random id or path can hold them. */
const KEPT = calls("execute", { command: "printf 'KEPT %s' OUTPUT" });
const forget = (args) => calls("forget_outputs", args);
const results = (request) =>
  request.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
const offered = (request) => request.tools.some((tool) => tool.function.name === "forget_outputs");
const reasons = async (api, id) =>
  (await api.log(id, "context.rewritten")).map(({ reason }) => reason);
/** The indexes of the requests that do not extend the one before. */
const breaksIn = ({ requests }) =>
  requests.flatMap((request, index) =>
    index === 0 || extendsRequest(requests[index - 1], request) ? [] : index,
  );

test("stale drops a read once a later one covers it and it is no longer protected", async ({
  api,
  home,
  model,
}) => {
  home.configure({ llm_context: { strategy: "stale", apply: "next_request", protect_steps: 2 } });
  home.write("a", linesOf("alpha", 100));
  const [part, wider] = [
    { start_line: 10, end_line: 20 },
    { start_line: 5, end_line: 30 },
  ];
  model.queue(read("a"), read("a", part), read("./a", wider), echo(1), echo(2));
  const id = await api.create();
  await api.ask(id, "go");
  expect(results(model.requests.at(-1)).map((text) => text.startsWith("[Dropped"))).toEqual([
    false,
    true,
    false,
    false,
    false,
  ]);
  expect(breaksIn(model)).toEqual([4]);
  expect(await reasons(api, id)).toEqual(["stale"]);
});

test.for([
  ["none", "next_request", 5, []],
  ["stale", "next_request", 300, [3]],
  ["stale", "turn_end", 5, [4]],
  ["stale", "payoff", 5, [4]],
])("%s with apply %s", async ([strategy, apply, lines, breaks], { api, home, model }) => {
  home.configure({
    llm_context: { protect_steps: 0 },
    models: { mock: { llm_context_strategy: strategy, llm_context_apply: apply } },
  });
  home.write("a", linesOf("alpha", 50));
  home.write("b", linesOf("beta", lines));
  model.queue(read("a"), read("b"), read("a"));
  const id = await api.create();
  await api.ask(id, "go");
  await api.ask(id, "next turn");
  expect(breaksIn(model)).toEqual(breaks);
});

test("forget tags outputs, drops them for a note when that pays, and restores them", async ({
  api,
  home,
  model,
}) => {
  home.configure({ llm_context: { protect_steps: 1 } });
  home.write("a", linesOf("alpha", 200));
  model.queue(
    read("a", { start_line: 3 }),
    forget({ ids: ["t1"], note: "early" }),
    forget({ ids: ["t1"] }),
    forget({ ids: ["t1", "t99"], note: "unknown" }),
    forget({ ids: ["#t1"], note: "It counts lines.", keep: ["t1:5-6"] }),
    forget({ restore: ["t1"] }),
  );
  const id = await api.create({ llm_context: "forget" });
  await api.ask(id, "go");
  const [first, ...rest] = results(model.requests.at(-1));
  expect(first).toBe(
    "[#t1] [Forgotten. Your note: It counts lines.]\n[Lines 5-6:]\nalpha line 5 of this file\nalpha line 6 of this file",
  );
  expect(rest).toEqual(
    [
      /^\[#t2\].*t1 is from your last/,
      /Give a note/,
      /no output t99/,
      /will be dropped/,
      /alpha line 200/,
    ].map((text) => expect.stringMatching(text)),
  );
  expect(breaksIn(model)).toEqual([5]);
  expect(await reasons(api, id)).toEqual(["forget"]);
});

test("a forget that waits for the turn's end survives its worker", async ({ api, home, model }) => {
  home.configure({ llm_context: { strategy: "forget", apply: "turn_end", protect_steps: 0 } });
  model.queue(echo("gone"), forget({ ids: ["t1"], note: "noted" }));
  const id = await api.create();
  await api.ask(id, "go");
  await killAndWait((await api.session(id)).worker.pid);
  expect((await api.command(id, "/working-set")).text).toMatch(
    /^t1 .*execute echo gone \(to be forgotten\)$/m,
  );
  await api.ask(id, "next");
  expect(results(model.requests.at(-1))[0]).toContain("Your note: noted");
  expect(breaksIn(model)).toEqual([3]);
});

test("/llm-context adds and removes the tool at a logged break", async ({ api, model }) => {
  const id = await api.create();
  model.queue(echo("hi"));
  await api.ask(id, "go");
  const refused = await api.call("POST", `/v1/sessions/${id}/turns`, {
    prompt: "/llm-context all",
    commands: true,
  });
  expect(refused.body.detail).toContain("none, stale, forget");
  for (const strategy of ["stale", "FORGET", "none"]) {
    expect((await api.command(id, `/llm-context ${strategy}`)).text).toContain(
      strategy.toLowerCase(),
    );
    await api.ask(id, "again");
  }
  expect(model.requests.map(offered)).toEqual([false, false, false, true, false]);
  expect(model.requests.slice(2).map((request) => results(request)[0].startsWith("[#t1]"))).toEqual(
    [false, true, false],
  );
  expect(breaksIn(model)).toEqual([3, 4]);
  expect(await reasons(api, id)).toEqual(["tools", "tools"]);
});

test("pins refuse a forget, outlast compactions and go with a fork", async ({
  api,
  home,
  model,
}) => {
  home.configure({ llm_context: { strategy: "forget", protect_steps: 0 } });
  home.write("spec.md", "THE SPEC");
  model.queue(KEPT, read("spec.md"), echo("LOOSE"));
  const id = await api.create();
  await api.ask(id, "go");
  await api.command(id, "/working-set pin t1");
  expect((await api.command(id, "/working-set pin spec.md")).text).toContain(
    `pins: t1, ${home.dir}/spec.md`,
  );
  for (const args of ["pin t9", "unpin t3", "drop t1"]) {
    expect(await api.command(id, `/working-set ${args}`)).toMatchObject({ status: "failed" });
  }

  const { id: fork } = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  model.queue(forget({ ids: ["t1", "t2", "t3"], note: "all" }));
  await api.ask(fork, "tidy up");
  expect(lastText(model.requests.at(-1))).toContain(
    "t1 is pinned by the user; t2 is pinned by the user.",
  );

  const afterCompaction = async () => {
    await api.command(fork, "/compact");
    await api.ask(fork, linesOf("filler", 20));
    return textOf(model.requests.at(-1));
  };
  await afterCompaction();
  expect(await afterCompaction()).toMatch(/^(?!.*LOOSE).*KEPT OUTPUT.*THE SPEC/s);
  await api.command(fork, "/working-set unpin t1");
  expect(await afterCompaction()).toMatch(/^(?!.*KEPT OUTPUT).*THE SPEC/s);
});

test("each link of a chain gets the pinned outputs, and cannot forget them", async ({
  api,
  home,
  model,
}) => {
  home.configure({
    llm_context: { strategy: "forget", protect_steps: 0 },
    recap: { enabled: false },
  });
  model.queue(echo("LOOSE"), KEPT);
  let id = await api.create();
  await api.ask(id, "go");
  await api.command(id, "/working-set pin t2");
  for (const link of ["second", "third"]) {
    id = await api.create({ dir: undefined, continues: id });
    model.queue(forget({ ids: ["t1"], note: "drop it" }));
    await api.ask(id, link);
    expect(textOf(model.requests.at(-1))).toMatch(
      /^(?!.*LOOSE).*\[#t1].*KEPT OUTPUT.*t1 is pinned/s,
    );
  }
});

test("pins larger than budget_tokens do not compact at every step", async ({
  api,
  home,
  model,
}) => {
  home.configure({ llm_context: { budget_tokens: 4000 }, max_tool_output_chars: 50_000 });
  home.write("spec.md", linesOf("spec", 1000));
  const id = await api.create();
  await api.command(id, "/working-set pin spec.md");
  model.queue(read("spec.md"), ...[1, 2, 3, 4, 5, 6].map(echo));
  expect(await api.ask(id, "go")).toMatchObject({ status: "answered" });
  expect(await reasons(api, id)).toEqual([]);
});

test("images past the limit become placeholders in batches, each at a logged break", async ({
  api,
  home,
  model,
}) => {
  home.configure({ image: { max_per_request: 8 } });
  for (let red = 0; red < 12; red++) {
    const create = { width: 8, height: 8, channels: 3, background: { r: red, g: 0, b: 0 } };
    home.write(`${red}.png`, await sharp({ create }).png().toBuffer());
    model.queue(read(`${red}.png`));
  }
  const id = await api.create();
  await api.ask(id, "look");
  expect(breaksIn(model)).toEqual([9, 11]);
  expect(await reasons(api, id)).toEqual(["images", "images"]);
  expect(textOf(model.requests.at(-1)).match(/data:image/g)).toHaveLength(8);
  expect(results(model.requests.at(-1))[0]).toContain("[image not shown: 0.png");
});

test("a limit on images that a host names, and a form that it asks for, are logged breaks too", async ({
  api,
  home,
  model,
}) => {
  const refusal = (message) => ({ status: 400, body: { error: { message } } });
  for (let red = 0; red < 5; red++) {
    const create = { width: 8, height: 8, channels: 3, background: { r: red, g: 0, b: 0 } };
    home.write(`${red}.png`, await sharp({ create }).png().toBuffer());
  }
  let step = 0;
  model.respond((request) => {
    if (textOf(request).match(/data:image/g)?.length > 2)
      return refusal("At most 2 image(s) may be provided");
    return step < 5 ? read(`${step++}.png`) : "seen";
  });
  const id = await api.create();
  await api.ask(id, "look");
  expect(await reasons(api, id)).toEqual(["images", "images", "images"]);

  model.queue(refusal("Conversation roles must alternate"));
  expect((await api.ask(id, "again")).text).toBe("seen");
  expect((await reasons(api, id)).at(-1)).toBe("host");
});

test("an edit to the config that reshapes requests is one logged break, and another edit is none", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  const turnWith = async (mock) => {
    home.configure({ models: { mock } });
    await Promise.all(home.workerPids().map(killAndWait));
    model.queue({ text: "Yes", reasoning: "Hmm" });
    await api.ask(id, "go");
  };
  await turnWith({});
  await turnWith({ sampling: { temperature: 0.3 }, reasoning_history: "all" });
  expect(await reasons(api, id)).toEqual([]);
  await turnWith({ reasoning_history: "drop" });
  await turnWith({ reasoning_history: "drop" });
  expect([breaksIn(model), await reasons(api, id)]).toEqual([[2], ["config"]]);
});
