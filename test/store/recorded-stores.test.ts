import { expect } from "vitest";
import { EVENTS } from "../../api/contract/events.ts";
import { Client } from "../support/client.ts";
import { test } from "../support/fixtures.ts";
import { assertValidOpenAi, extendsRequest } from "../support/wire-checks.ts";
import { eventsIn, logsOf, RECORDED, restore, scheduleFilesOf } from "./recorded-stores.ts";

test("every event type is in a recorded store", () => {
  const recorded = new Set(
    RECORDED.flatMap(logsOf).flatMap((path) => eventsIn(path).map((event) => event.type)),
  );
  const missing = Object.keys(EVENTS).filter((type) => !recorded.has(type));
  expect(
    missing,
    "add these to test/store/record-fixture.ts, and record a store under a new name",
  ).toEqual([]);
});

test.for(RECORDED)("%s opens, and each of its sessions goes on", async (store, { home, model }) => {
  const lastRequest = restore(store, home);
  const { findings } = JSON.parse((await home.run(["doctor", "--format", "json"])).stdout);
  expect(findings.filter(({ code }) => code !== "permissions")).toEqual([]);
  const before = logsOf(home.stateDir).map((path) => [path, home.read(path)]);
  const server = await home.serve();
  const api = new Client(server.url, server.token, home.dir);
  const { items } = await api.get("/v1/sessions");
  const [finished, waiting, crashed] = ["finished", "waiting", "crashed"].map((name) =>
    items.find((s) => s.title === name),
  );
  expect([items.length, finished.status, waiting.status]).toEqual([
    before.length,
    "stopped",
    "waiting",
  ]);

  const [cut] = (await api.get(`/v1/sessions/${crashed.id}/turns`)).items;
  expect((await api.wait(crashed.id, cut.id)).status).toBe("answered");
  expect([model.requests[0].messages.at(-1).content, home.has("started")]).toEqual([
    expect.stringContaining("unknown"),
    false,
  ]);

  expect((await api.ask(finished.id, "Go on.")).text).toBe("pong");
  expect(extendsRequest(lastRequest, model.requests[1]), "the prompt cache is still warm").toBe(
    true,
  );

  await api.answer(waiting.id, waiting.question, { options: ["Allow once"] });
  const [, queued] = (await api.get(`/v1/sessions/${waiting.id}/turns`)).items;
  expect([(await api.wait(waiting.id, queued.id)).text, home.read("ran.txt")]).toEqual([
    "pong",
    "ran\n",
  ]);

  for (const { id } of items)
    expect((await api.log(id)).length).toBe(eventsIn(home.logPath(id)).length);
  for (const [path, text] of before) expect(home.read(path).startsWith(text)).toBe(true);
  model.requests.forEach(assertValidOpenAi);
});

test.for(RECORDED.filter((store) => scheduleFilesOf(store).length > 0))(
  "%s has its schedule, which runs again",
  async (store, { home }) => {
    restore(store, home);
    const { url, token } = await home.serve();
    const api = new Client(url, token, home.dir);

    const [schedule] = (await api.get("/v1/schedules")).items;
    const { items } = await api.get(`/v1/schedules/${schedule.id}/runs`);
    expect(schedule).toMatchObject({ name: "nightly", cron: "0 3 * * *", timezone: "Europe/Oslo" });
    expect(items.map(({ status }) => status)).toEqual(["succeeded", "succeeded"]);

    await api.ok("PATCH", `/v1/schedules/${schedule.id}`, { enabled: true });
    expect(await api.ok("POST", `/v1/schedules/${schedule.id}/runs`)).toMatchObject({ number: 3 });
  },
);
