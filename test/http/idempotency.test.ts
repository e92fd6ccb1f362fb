import { expect } from "vitest";
import { killAndWait } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, test } from "../support/fixtures.ts";

const keyed = (api, key) => api.with({ "idempotency-key": key });

test("repeats of a create meet in one session, at once, on two servers and after a crash", async ({
  api,
  home,
  model,
  server,
}) => {
  const other = await home.serve();
  const clients = [api, new Client(other.url, other.token, home.dir)].map((client) =>
    keyed(client, "job-1"),
  );
  const create = (client) =>
    client.ok("POST", "/v1/sessions?wait=60", { dir: home.dir, prompt: "hi" });
  const answers = await Promise.all([...clients, ...clients, ...clients].map(create));
  await server.stop("SIGKILL");
  await Promise.all(home.workerPids().map(killAndWait));
  answers.push(
    await clients[1].ok("POST", "/v1/sessions?wait=60", { prompt: "hi", dir: home.dir }),
  );

  expect(
    new Set(
      answers.map(({ session, turn_id, outcome }) => `${session.id} ${turn_id} ${outcome.text}`),
    ).size,
  ).toBe(1);
  expect(model.requests).toHaveLength(1);
  expect((await clients[1].get("/v1/sessions")).items).toHaveLength(1);
  const changed = await clients[1].call("POST", "/v1/sessions", { dir: home.dir, prompt: "bye" });
  expect(changed.body).toMatchObject({ status: 422, code: "idempotency_mismatch" });
});

test("a key is scoped to its token and route, and a refusal does not use it up", async ({
  api,
  home,
  model,
}) => {
  model.queue(calls("ask_user_question", { question: "?", options: ["a", "b"] }));
  const id = await api.create();
  const mine = keyed(api, "k");
  const { question } = await mine.ask(id, "one");
  const theirs = keyed(
    api.as((await home.run(["token", "create", "ci", "--scope", "send"])).stdout.trim()),
    "k",
  );
  const two = { prompt: "two", unless_busy: true };
  expect((await theirs.call("POST", `/v1/sessions/${id}/turns`, two)).body.code).toBe("busy");

  const note = () => mine.ok("POST", `/v1/sessions/${id}/notes`, { text: "n" });
  expect(await note()).toEqual(await note());
  const answer = () => mine.answer(id, question, { options: ["a"] });
  expect(await answer()).toEqual(await answer());
  await theirs.ask(id, "two", two);
  expect((await mine.ask(id, "one")).turn_id).toBe(question.turn_id);
  expect((await mine.call("POST", `/v1/sessions/${id}/turns`, two)).status).toBe(422);
  const { items } = await api.get(`/v1/sessions/${id}/messages`);
  expect(items.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual([
    "one",
    "n",
    "two",
  ]);
});

test("repeats of a create whose prompt is refused never hear of a missing session", async ({
  api,
  home,
}) => {
  // The session is made, and then removed when its worker refuses the terminal's command.
  const body = { dir: home.dir, prompt: "/quit", commands: true };
  const create = () => keyed(api, "job-2").call("POST", "/v1/sessions", body);

  const answers = await Promise.all(Array.from({ length: 20 }, create));

  for (const { body } of answers) expect(["invalid_request", "unavailable"]).toContain(body.code);
  expect((await create()).body.code).toBe("invalid_request");
  expect((await api.get("/v1/sessions")).items).toEqual([]);
});
