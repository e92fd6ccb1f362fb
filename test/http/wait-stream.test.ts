import { Chi } from "chi-sdk";
import { expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";

const seqs = (events) => events.flatMap(({ seq }) => seq ?? []);
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

async function streamed(api, id, query) {
  const { events, ended } = await api.stream(`/v1/sessions/${id}/wait/events?${query}`);
  await ended;
  return events;
}

test("a streamed wait has the turn's events and live text, then the outcome of a plain wait", async ({
  api,
  model,
}) => {
  const id = await api.create();
  await api.ask(id, "Earlier");
  const reply = held("Done");
  model.queue(calls("execute", { command: "true" }), reply);
  const { turn_id } = await api.send(id, "Go");
  const live = await api.stream(`/v1/sessions/${id}/wait/events?turn_id=${turn_id}`);
  await live.until("message.delta");
  reply.finish();
  await live.ended;
  const outcome = await api.wait(id, turn_id);
  const own = (await api.log(id)).filter((event) => event.turn_id === turn_id);
  expect(live.events.at(-1)).toEqual({ type: "outcome", outcome });
  expect(seqs(live.events)).toEqual(range(own[0].seq, outcome.cursor));

  await api.ask(id, "Later");
  expect(await streamed(api, id, `turn_id=${turn_id}`)).toEqual(
    live.events.filter((e) => e.type !== "message.delta"),
  );
  const resumed = api.with({ "last-event-id": `${outcome.cursor}` });
  expect(await streamed(resumed, id, `turn_id=${turn_id}&after=0`)).toEqual([
    { type: "outcome", outcome },
  ]);
  expect((await streamed(api, id, `after=${outcome.cursor - 1}`)).at(-1).outcome).toEqual(outcome);
  expect((await api.call("GET", `/v1/sessions/${id}/wait/events?turn_id=t_0`)).status).toBe(404);
  expect((await api.call("GET", `/v1/sessions/${id}/wait/events?after=9999`)).status).toBe(400);
});

test("it ends at a question, with the options that this caller may choose", async ({
  api,
  model,
}) => {
  const id = await api.create({ parent_answers: "hard" });
  model.queue(calls("execute", { command: "git push" }));
  const parent = api.with({ "chi-actor": "parent" });
  const next = await parent.stream(`/v1/sessions/${id}/wait/events`);
  const { turn_id } = await api.send(id, "Push");
  await next.ended;
  expect(next.events.at(-1).outcome).toMatchObject({ status: "question", turn_id });
  expect(next.events.at(-1).outcome.question.allowed_options).toEqual(["Deny"]);
});

test("the SDK's wait for the running turn hears it from its start", async ({
  api,
  model,
  server,
}) => {
  const id = await api.create();
  const reply = held("Done");
  model.queue(reply);
  const asked = model.nextRequest();
  await api.send(id, "Go");
  await asked;
  const heard = [];
  const chi = new Chi({ baseUrl: server.url, token: server.token });
  const waiting = chi.wait(id, { onEvent: ({ type }) => heard.push(type) });
  await eventually(() => heard.includes("message.delta"));
  reply.finish();
  expect([(await waiting).text, heard[0]]).toEqual(["Done", "turn.started"]);
});

test("the SDK's onEvent hears each event once, across a question and a killed server", async ({
  api,
  home,
  model,
  server,
}) => {
  const chi = new Chi({ baseUrl: server.url, token: server.token });
  const id = await api.create();
  const reply = held("Survived");
  model.queue(calls("ask_user_question", { question: "Go on?", options: ["Yes", "No"] }), reply);
  const [heard, states] = [[], []];
  const asking = chi.ask(id, "Go", {
    onEvent: (event) => heard.push(event),
    onQuestion: () => "Yes",
    onConnection: (state) => states.push(state),
  });
  await eventually(() => heard.some(({ type }) => type === "message.delta"));
  expect(await chi.wait(id, { timeout: 0.05, onEvent() {} })).toMatchObject({ status: "running" });
  await expect(chi.wait(id, { signal: AbortSignal.timeout(50), onEvent() {} })).rejects.toThrow(
    /timeout/,
  );
  await server.stop("SIGKILL");
  reply.finish();
  await home.serve([], server.port);
  const outcome = await asking;
  expect(outcome).toMatchObject({ status: "answered", text: "Survived" });
  expect(seqs(heard)).toEqual(range(seqs(heard)[0], outcome.cursor));
  expect(heard.map(({ type }) => type)).toEqual(
    expect.arrayContaining(["turn.started", "question.answered"]),
  );
  expect(states).toEqual(["reconnecting", "connected"]);
});
