import { appendFileSync, existsSync } from "node:fs";
import sharp from "sharp";
import { expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";

const png = () =>
  sharp({ create: { width: 40, height: 20, channels: 3, background: "red" } })
    .png()
    .toBuffer();
const texts = (request) => request.messages.slice(1).map((message) => message.content);

test("the list is newest first, filters, pages, and shows what other processes did", async ({
  api,
  home,
}) => {
  home.write("sub/file", "");
  const first = await api.create({ title: "Fix the Parser" });
  const { updated_at } = await api.session(first);
  await eventually(() => Date.now() > Date.parse(updated_at));
  const second = await api.create({ dir: `${home.dir}/sub` });
  const ids = async (query = "") =>
    (await api.get(`/v1/sessions?${query}`)).items.map((session) => session.id);
  expect(await ids()).toEqual([second, first]);
  await home.run(["send", first, "-m", "hello", "--wait"]);

  expect(await ids()).toEqual([first, second]);
  expect([await ids("status=idle"), await ids("status=waiting")]).toEqual([[first, second], []]);
  expect(await ids("live=true")).toEqual([first]);
  expect(await ids("q=parser+HELLO")).toEqual([first]);
  expect(await ids(`dir=${home.dir}/sub/`)).toEqual([second]);
  const page = await api.get("/v1/sessions?limit=1");
  expect(await api.get(`/v1/sessions?limit=1&page_token=${page.next_page_token}`)).toMatchObject({
    items: [{ id: second }],
    next_page_token: null,
  });
  await api.ok("PATCH", `/v1/sessions/${second}`, { archived: true });
  expect([await ids(), await ids("archived=true")]).toEqual([[first], [second]]);
});

test("metadata is merged, and null removes a key", async ({ api }) => {
  const id = await api.create({ metadata: { a: 1, b: 2 } });
  expect(
    (await api.ok("PATCH", `/v1/sessions/${id}`, { metadata: { a: null, c: [3] } })).metadata,
  ).toEqual({
    b: 2,
    c: [3],
  });
});

test("stop ends running and queued turns, and a later send wakes the session", async ({
  api,
  model,
}) => {
  model.queue({ text: "half", hang: true });
  const id = await api.create();
  const events = await api.events(id);
  await api.send(id, "one");
  await api.send(id, "two", { delivery: "queue" });
  await events.until("message.delta");

  expect(await api.ok("POST", `/v1/sessions/${id}/stop`)).toMatchObject({
    status: "stopped",
    worker: null,
    queued: 0,
  });
  expect((await api.log(id, "turn.ended")).map((event) => event.status)).toEqual([
    "stopped",
    "stopped",
  ]);
  expect((await api.ask(id, "three")).status).toBe("answered");
  expect((await api.session(id)).status).toBe("idle");
  await events.until((event) => event.status === "answered");
});

test("a fork has the finished turns and their images, and goes its own way", async ({
  api,
  model,
}) => {
  const id = await api.create({ title: "T" });
  const image = await api.ok("POST", `/v1/sessions/${id}/images`, await png());
  const first = await api.ask(id, "one", { images: [image.id] });
  await api.ask(id, "two");
  const reply = held("busy");
  model.queue(reply);
  const asked = model.nextRequest();
  const { turn_id } = await api.send(id, "three");
  await asked;

  const whole = await api.ok("POST", `/v1/sessions/${id}/fork`);
  expect(whole).toMatchObject({ status: "idle", forked_from: id, title: "T", preview: "one" });
  await api.ask(whole.id, "other");
  expect(texts(model.requests.at(-1)).slice(1)).toEqual(["pong", "two", "pong", "other"]);
  const early = await api.ok("POST", `/v1/sessions/${id}/fork`, { turn_id: first.turn_id });
  reply.finish();
  await api.wait(id, turn_id);
  await api.ok("DELETE", `/v1/sessions/${id}`);
  await api.ask(early.id, "other");
  expect(model.requests.at(-1).messages.slice(0, 2)).toEqual(model.requests[0].messages);
  expect(texts(model.requests.at(-1)).slice(1)).toEqual(["pong", "other"]);
});

test("delete removes the files, ends streams and is announced", async ({ api, home }) => {
  const changes = await api.stream("/v1/events");
  const id = await api.create();
  await api.ask(id, "hi");
  await changes.until((change) => change.session?.last_turn?.status === "answered");
  const events = await api.events(id);

  expect((await api.call("DELETE", `/v1/sessions/${id}`)).status).toBe(204);
  await events.ended;
  expect((await changes.until("session.deleted")).session_id).toBe(id);
  expect(existsSync(home.logPath(id))).toBe(false);
  expect((await api.get("/v1/sessions")).items).toEqual([]);
});

test("prune deletes only when asked, and spares live and archived sessions", async ({ api }) => {
  const [old, archived, live] = [await api.create(), await api.create(), await api.create()];
  await api.ok("PATCH", `/v1/sessions/${archived}`, { archived: true });
  await api.ok("POST", `/v1/sessions/${archived}/stop`);
  await api.ask(live, "hi");
  expect((await api.ok("POST", "/v1/prune")).ids).toEqual([]);
  expect((await api.ok("POST", "/v1/prune", { keep: 0, dry_run: true })).ids).toEqual([old]);
  expect((await api.ok("POST", "/v1/prune", { older_than_days: 0 })).ids).toEqual([old]);
  expect((await api.call("GET", `/v1/sessions/${old}`)).status).toBe(404);
});

test("an image goes up raw or as a form, comes back by its hash, and queues its message", async ({
  api,
  model,
}) => {
  const id = await api.create();
  const path = `/v1/sessions/${id}/images`;
  const raw = await api.ok("POST", `${path}?name=a.jpg`, await png());
  const form = new FormData();
  form.set("file", new Blob([await png()]), "b.png");
  expect(raw).toMatchObject({ mime: "image/png", width: 40, height: 20, name: "a.jpg" });
  expect(await api.ok("POST", path, form)).toMatchObject({ id: raw.id, name: "b.png" });
  expect((await api.get(`${path}/${raw.id}`)).length).toBe(raw.bytes);

  const reply = held("first");
  model.queue(reply);
  await api.send(id, "one");
  const sent = await api.send(id, "look", { images: [raw.id] });
  expect(sent.delivery).toBe("queued");
  reply.finish();
  await api.wait(id, sent.turn_id);
  expect(JSON.stringify(model.requests[1].messages.at(-1))).toContain("data:image/png;base64,");
});

test("a model that cannot see gets no_vision before anything is created or sent", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  const image = await api.ok("POST", `/v1/sessions/${id}/images`, await png());
  home.configure({ models: { mock: { vision: false } } });
  for (const [path, body] of [
    ["/v1/sessions", { dir: home.dir, expects_images: true }],
    [`/v1/sessions/${id}/images`, await png()],
    [`/v1/sessions/${id}/turns`, { prompt: "look", images: [image.id] }],
  ]) {
    expect((await api.call("POST", path, body)).body.code).toBe("no_vision");
  }
  expect((await api.get("/v1/sessions")).items).toMatchObject([{ id, cursor: 1 }]);
  expect(model.requests).toEqual([]);
});

test("a stream replays from any point, and one that joins late gets the text so far", async ({
  api,
  model,
}) => {
  const id = await api.create();
  await api.ask(id, "one");
  const reply = { ...held("so far"), reasoning: "hmm" };
  model.queue(reply);
  const early = await api.stream(`/v1/sessions/${id}/events`);
  await api.send(id, "two");
  await early.until((event) => event.channel === "text");
  const late = await api.with({ "last-event-id": "3" }).stream(`/v1/sessions/${id}/events?after=0`);
  expect(await late.until((event) => event.channel === "text")).toMatchObject({
    offset: 0,
    text: "so far",
  });
  expect(await late.until((event) => event.channel === "reasoning")).toMatchObject({
    offset: 0,
    text: "hmm",
  });

  reply.finish();
  await early.until("turn.ended");
  const log = await api.log(id);
  await eventually(() => late.events.at(-1).seq === log.length);
  expect(late.events.filter((event) => event.seq)).toEqual(log.slice(3));
  expect(early.events.filter((event) => event.seq)).toEqual(
    log.slice(Number(early.headers.get("chi-cursor"))),
  );
  expect((await api.get(`/v1/sessions/${id}/log?order=desc&limit=2`)).items).toEqual(
    log.slice(-2).reverse(),
  );
});

test("a reply that is there at once still follows its prompt in a stream", async ({ api }) => {
  const id = await api.create({ model: "demo" });
  await api.ask(id, "first");
  const events = await api.events(id);
  await events.until("turn.ended");

  const { turn_id } = await api.send(id, "second");
  await events.until((event) => event.type === "turn.ended" && event.turn_id === turn_id);

  const types = events.events.filter((event) => event.turn_id === turn_id).map(({ type }) => type);
  expect(types.slice(0, 2)).toEqual(["turn.started", "message.added"]);
});

test("a retry replaces the streamed text, and shows as a notice", async ({ api, model }) => {
  const id = await api.create();
  const events = await api.events(id);
  // Live text is not replayed, so each attempt lasts until it has been heard. A hold that fails drops the connection.
  const heard = (text) =>
    events.until((event) => event.type === "message.delta" && event.text === text);
  const drop = heard("half a sen").then(() => Promise.reject(new Error("dropped")));
  model.queue({ text: "half a sen", hold: drop }, { text: "whole", hold: heard("whole") });
  await api.send(id, "go");
  expect((await events.until("turn.ended")).text).toBe("whole");
  const deltas = events.events.filter((event) => event.type === "message.delta");
  expect(deltas.reduce((text, delta) => text.slice(0, delta.offset) + delta.text, "")).toBe(
    "whole",
  );
  expect(await api.log(id, "notice")).toHaveLength(1);
});

test("a fork reads a long output by the path in its history, after the original is deleted", async ({
  api,
  model,
}) => {
  model.queue(calls("execute", { command: "seq 1 20000" }));
  const id = await api.create();
  await api.ask(id, "count");
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  await api.ok("DELETE", `/v1/sessions/${id}`);
  const [, path] = / are in (\S+);/.exec(model.requests[1].messages.at(-1).content);
  model.queue(calls("grep", { pattern: "^12345$", path }));
  await api.ask(fork.id, "look");
  expect(model.requests.at(-1).messages.at(-1).content).toContain("12345");
});

test("a folder to list by must be absolute, and Chi-Actor must be known", async ({ api }) => {
  expect((await api.call("GET", "/v1/sessions?dir=repo")).body.detail).toContain("absolute");
  expect(
    (await api.with({ "chi-actor": "agent" }).call("POST", "/v1/sessions", {})).body.detail,
  ).toContain("Chi-Actor");
});

test("the models come a page at a time, and the limits are those in force", async ({
  api,
  home,
  model,
}) => {
  home.configure({
    hosts: { box: { url: model.url, api: "openai", models: ["a", "b", "c"] } },
    image: { max_side: 2500 },
  });
  const { items } = await api.get("/v1/models");
  const first = await api.get("/v1/models?limit=2");
  const rest = await api.get(`/v1/models?page_token=${first.next_page_token}`);
  expect([first.items.length, [...first.items, ...rest.items]]).toEqual([2, items]);
  expect((await api.get("/v1/info")).limits.stored_image_side).toBe(2500);
});

test("a list is never behind what the server has already shown, though the journal is", async ({
  api,
  home,
}) => {
  const id = await api.create({ title: "Before" });
  const [{ cursor, updated_at: at }] = (await api.get("/v1/sessions")).items;
  // As a worker leaves it that is held up, or killed, between its two writes.
  const renamed = { seq: cursor + 1, at, type: "session.updated", setup: { title: "After" } };
  appendFileSync(home.logPath(id), `${JSON.stringify(renamed)}\n`);
  expect((await api.session(id)).title).toBe("After");
  expect((await api.get("/v1/sessions")).items).toMatchObject([{ title: "After" }]);
});
