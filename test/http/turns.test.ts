import { expect } from "vitest";
import { eventually, isAlive } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";

const lastText = (request) => request.messages.at(-1).content;

test("one request creates a session, edits a file, runs a command and returns the answer", async ({
  api,
  home,
  model,
}) => {
  home.write("AGENTS.md", "\uFEFFAlways say please.\r\n");
  home.write("greet.sh", "echo helo\n");
  model.queue(
    calls("edit", { path: "greet.sh", old_text: "helo", new_text: "hello" }),
    calls("execute", { command: "sh greet.sh" }),
    "Fixed.",
  );
  const { session, outcome } = await api.ok("POST", "/v1/sessions?wait=60", {
    dir: home.dir,
    prompt: "Fix the typo",
  });

  expect(outcome).toMatchObject({ status: "answered", text: "Fixed.", session_id: session.id });
  expect(session).toMatchObject({ status: "idle", preview: "Fix the typo", model: "box:mock" });
  expect(home.read("greet.sh")).toBe("echo hello\n");
  expect(lastText(model.requests[2])).toContain("hello");
  expect(model.requests[0].messages[0].content).toContain(`Folder: ${home.dir}`);
  expect(model.requests[0].messages[0].content).toContain("Always say please.\n");
  const { items } = await api.get(`/v1/sessions/${session.id}/messages`);
  expect(items.map((message) => message.role)).toEqual([
    "user",
    "assistant",
    "tool",
    "assistant",
    "tool",
    "assistant",
  ]);
});

test("parallel calls get their results in the order that they were made", async ({
  api,
  home,
  model,
}) => {
  home.write("a.txt", "first");
  const tool_calls = [
    { name: "grep", arguments: { pattern: "first" } },
    { name: "read", arguments: { path: "a.txt" } },
    { name: "nope" },
    { name: "read", arguments: "{broken" },
  ];
  model.queue({ tool_calls });
  await api.ask(await api.create(), "go");

  const [asked, ...results] = model.requests[1].messages.slice(2);
  expect(results.map((result) => result.tool_call_id)).toEqual(
    asked.tool_calls.map((call) => call.id),
  );
  expect(results[2].content).toContain("There is no tool named nope");
  expect(results[3].content).toContain("not run");
});

test("a steer joins the running turn, which does not end before it is read", async ({
  api,
  model,
}) => {
  const first = held("thinking about A");
  model.queue(first, "about B");
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "A");
  await events.until("message.delta");

  expect(await api.send(id, "B")).toMatchObject({ turn_id, delivery: "steered" });
  first.finish();
  expect(await api.wait(id, turn_id)).toMatchObject({ status: "answered", text: "about B" });
  expect(lastText(model.requests[1])).toMatch(/while you were working]\nB$/);
});

test("a cut stops the generation at once and keeps what was written", async ({ api, model }) => {
  model.queue({ text: "wrong way", hang: true }, "right way");
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "A");
  await events.until("message.delta");
  const aborted = model.nextAbort();

  expect(await api.send(id, "stop that", { delivery: "cut" })).toMatchObject({
    turn_id,
    delivery: "cut",
  });
  await aborted;
  expect((await api.wait(id, turn_id)).text).toBe("right way");
  expect(model.requests[1].messages.at(-2).content).toBe("wrong way\n[interrupted]");
});

test("queued turns run in order, and one can be withdrawn", async ({ api, model }) => {
  const first = held("one");
  model.queue(first);
  model.respond((request) => `re: ${lastText(request)}`);
  const id = await api.create({ prompt: "1" });
  const queued = [];
  for (const prompt of ["2", "3", "4"])
    queued.push(await api.send(id, prompt, { delivery: "queue" }));
  expect(queued.map((sent) => sent.delivery)).toEqual(["queued", "queued", "queued"]);
  expect((await api.session(id)).queued).toBe(3);

  const withdrawn = await api.ok("POST", `/v1/sessions/${id}/turns/${queued[1].turn_id}/cancel`);
  expect(withdrawn).toMatchObject({ status: "canceled", prompt: "3" });
  first.finish();
  await api.wait(id, queued[2].turn_id);
  const { items } = await api.get(`/v1/sessions/${id}/turns`);
  expect(items.map((turn) => [turn.prompt, turn.text])).toEqual([
    ["1", "one"],
    ["2", "re: 2"],
    ["3", undefined],
    ["4", "re: 4"],
  ]);
});

test("cancel ends the command, gives every call a result and keeps an unread steer", async ({
  api,
  home,
  model,
}) => {
  const sleep = {
    name: "execute",
    arguments: { command: "echo so far; echo $$ > pid.tmp; mv pid.tmp pid; sleep 99 | cat" },
  };
  model.queue({ tool_calls: [sleep, { name: "execute", arguments: { command: "touch never" } }] });
  home.configure({ execute: { on_timeout: "kill" } });
  const id = await api.create();
  const { turn_id } = await api.send(id, "go");
  const pid = await eventually(() => home.has("pid") && Number(home.read("pid")));
  await api.send(id, "also this");

  expect((await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`)).status).toBe(
    "canceled",
  );
  expect(isAlive(pid)).toBe(false);
  expect(home.has("never")).toBe(false);
  await api.ask(id, "next");
  const sent = model.requests.at(-1).messages;
  expect(
    sent.filter((message) => message.role === "tool").map((message) => message.content),
  ).toEqual([expect.stringContaining("so far"), expect.stringContaining("Not run")]);
  expect(JSON.stringify(sent)).toMatch(/cancelled the last turn.*also this.*next/);
});

test("busy, unless_busy, prepare and wait agree about a running turn", async ({ api, model }) => {
  const reply = held("done");
  model.queue(reply);
  const id = await api.create();
  const path = `/v1/sessions/${id}`;
  expect(await api.get(`${path}/busy`)).toEqual({ busy: false });
  const { turn_id } = await api.send(id, "go", { unless_busy: true });

  expect(await api.get(`${path}/busy`)).toMatchObject({
    busy: true,
    reason: "turn_running",
    turn_id,
  });
  expect(await api.get(`${path}/busy?queue=true`)).toEqual({ busy: false });
  const refused = await api.call("POST", `${path}/turns`, { prompt: "me too", unless_busy: true });
  expect(refused.body).toMatchObject({ status: 409, code: "busy", turn_id });
  expect((await api.call("DELETE", path)).body.code).toBe("busy");
  const point = await api.ok("POST", `${path}/wait/prepare`);
  expect(point).toMatchObject({ live: true, running: true, turn_id, known_turn: true });
  expect((await api.ok("POST", `${path}/wait/prepare`, { turn_id: "t_0" })).known_turn).toBe(false);
  const { cursor } = point;
  const beyond = await api.call("GET", `${path}/wait?cursor=${cursor + 1000}`);
  expect(beyond.body).toMatchObject({
    code: "invalid_request",
    detail: expect.stringContaining("run from 0 to"),
  });
  expect(await api.get(`${path}/wait?cursor=${cursor}&timeout=0.05`)).toMatchObject({
    status: "running",
    cursor,
  });

  reply.finish();
  const outcome = await api.get(`${path}/wait?cursor=${cursor}`);
  expect(outcome).toMatchObject({ status: "answered", text: "done", turn_id });
  await api.ask(id, "again");
  expect(await api.wait(id, turn_id)).toEqual(outcome);
});

test("a note starts no turn, and one sent during a turn waits for the next", async ({
  api,
  model,
}) => {
  const reply = held("ok");
  model.queue(reply);
  const id = await api.create();
  await api.ok("POST", `/v1/sessions/${id}/notes`, { text: "build is red", source: "ci" });
  expect(await api.session(id)).toMatchObject({ status: "idle", preview: "note: build is red" });

  const { turn_id } = await api.send(id, "> quoted\n\nwhy?");
  await api.ok("POST", `/v1/sessions/${id}/notes`, { text: "build is green" });
  reply.finish();
  await api.wait(id, turn_id);
  await api.ask(id, "and now?");
  expect(model.requests).toHaveLength(2);
  expect(JSON.stringify(model.requests[0])).toMatch(/note from ci.*build is red.*why\?/);
  expect(JSON.stringify(model.requests[1])).toMatch(/"ok".*build is green.*and now\?/);
  expect((await api.session(id)).preview).toBe("why?");
});

test("a failed turn says why, and repeated failures leave the model one note", async ({
  api,
  model,
}) => {
  const refusal = { status: 400, body: { error: { message: "no thanks" } } };
  model.queue(refusal, refusal);
  const id = await api.create();
  expect(await api.ask(id, "a")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("no thanks"),
  });
  await api.ask(id, "b");
  expect((await api.ask(id, "c")).status).toBe("answered");
  expect(JSON.stringify(model.requests[2]).match(/last turn failed/g)).toHaveLength(1);
});

test("long output is cut for the model and can be downloaded whole", async ({ api, model }) => {
  model.queue(calls("execute", { command: "seq 1 50000" }));
  const id = await api.create();
  await api.ask(id, "count");
  expect(lastText(model.requests[1]).length).toBeLessThan(11_000);
  const [{ message }] = await api.log(id, "tool.finished");
  const whole = await api.get(`/v1/sessions/${id}/outputs/${message.output_id}`);
  expect(whole.toString()).toContain(Array.from({ length: 50_000 }, (_, n) => n + 1).join("\n"));
});

test("a fallback model takes over from a host that stays down, as a logged break", async ({
  api,
  home,
  model,
}) => {
  home.configure({ fallback: ["spare:big"], retry: { max: 1, base_delay: 0.01 } });
  const host = { url: model.url, api: "openai" };
  home.configure({ hosts: { box: host, spare: host } });
  model.respond((request) => (request.model === "big" ? "from the spare" : { status: 503 }));
  const id = await api.create();
  expect((await api.ask(id, "hi")).text).toBe("from the spare");
  expect((await api.log(id, "notice")).map((event) => event.code)).toEqual(["retry", "fallback"]);
  expect(await api.log(id, "context.rewritten")).toMatchObject([{ reason: "model" }]);
});
