import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { planPause } from "../../../api/features/wait-out/plan-pause.ts";
import { eventually, killAndWait } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { calls, test } from "../../support/fixtures.ts";

const limited = (seconds) => ({ status: 429, headers: { "retry-after": String(seconds) } });
const NO_RETRIES = { retry: { max: 0 }, recap: { enabled: false } };

const untilPaused = (api, id) => eventually(async () => (await api.session(id)).paused_until);

test("a rate limit and an outage pause the turn, which goes on by itself", async ({
  api,
  home,
  model,
}) => {
  home.configure(NO_RETRIES);
  model.queue(limited(1), { status: 503 }, "Done.");
  const id = await api.create({ wait_out: 600 });

  const outcome = await api.ask(id, "Work.");

  expect(outcome).toMatchObject({ status: "answered", text: "Done." });
  expect(await api.log(id, "turn.paused")).toMatchObject([
    { code: "rate_limited", host: expect.any(String) },
    { code: "host_down" },
  ]);
  expect(await api.log(id, "turn.unpaused")).toHaveLength(2);
  expect(model.requests[2].messages).toEqual(model.requests[0].messages);
  expect((await api.session(id)).paused_until).toBeUndefined();
});

test("a long wait that the host asks for is a pause from the start", async ({ api, model }) => {
  model.respond(() => limited(55));
  const id = await api.create({ wait_out: 600 });

  await api.send(id, "Work.");
  await untilPaused(api, id);

  expect(await api.log(id, "notice")).toMatchObject([{ code: "paused" }]);
});

test("a long wait stays a retry where a pause would give up or change the model", async ({
  api,
  home,
  model,
}) => {
  for (const [wait_out, fallback] of [
    [1, []],
    [600, ["demo"]],
  ]) {
    home.configure({ retry: { max_delay: 1 }, fallback });
    model.queue(limited(2), "Done.");
    const id = await api.create({ wait_out });

    expect(await api.ask(id, "Work.")).toMatchObject({ status: "answered", text: "Done." });
    expect(await api.log(id, "turn.paused")).toEqual([]);
  }
});

test("what waiting cannot mend, or not in time, fails at once", async ({ api, home, model }) => {
  home.configure(NO_RETRIES);
  const cases = [
    [600, { status: 401 }, "API key"],
    [600, { status: 402 }, "quota is spent"],
    [600, limited(3600), "wait_out leaves the turn only"],
    [0, limited(1), "limiting requests"],
  ];

  for (const [wait_out, reply, detail] of cases) {
    model.queue(reply);
    const id = await api.create({ wait_out });
    expect(await api.ask(id, "Work.")).toMatchObject({
      status: "failed",
      detail: expect.stringContaining(detail),
    });
    expect(await api.log(id, "turn.paused")).toEqual([]);
  }

  model.respond(() => ({ status: 503 }));
  const { detail } = await api.ask(await api.create({ wait_out: 1 }), "Work.");
  expect(detail).toContain("has waited the 1 s of wait_out");
});

test("a paused turn shows as paused, and can be steered, given another model or canceled", async ({
  api,
  home,
  model,
}) => {
  home.configure({ ...NO_RETRIES, session: { wait_out: 86_400 } });
  const id = await api.create();
  const pause = async () => {
    model.queue(limited(3600));
    const { turn_id } = await api.send(id, "Work.");
    return { turn_id, until: await untilPaused(api, id) };
  };

  const steered = await pause();
  expect(await api.session(id)).toMatchObject({ status: "running", wait_out: 86_400 });
  expect((await home.run(["sessions", "show", id])).stdout).toContain(steered.until);
  expect((await home.run(["sessions", "list", "--scope=all"])).stdout).toContain("paused");
  const waited = await home.run(["send", id, "--wait", "--timeout", "0"]);
  expect(waited.stderr).toContain(`paused until ${steered.until}`);
  await api.send(id, "Be quick.");
  expect((await api.wait(id, steered.turn_id)).status).toBe("answered");
  expect(model.requests[1].messages.at(-1).content).toContain("Be quick.");

  const canceled = await pause();
  await api.ok("POST", `/v1/sessions/${id}/turns/${canceled.turn_id}/cancel`, {});
  expect((await api.wait(id, canceled.turn_id)).status).toBe("canceled");
  expect((await api.session(id)).paused_until).toBeUndefined();

  const switched = await pause();
  await api.ok("PATCH", `/v1/sessions/${id}`, { model: "demo" });
  expect((await api.wait(id, switched.turn_id)).text).toContain("demo model");

  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  expect(fork.wait_out).toBe(86_400);
});

test("a pause outlasts killed workers and a long shutdown", async ({
  api,
  server,
  home,
  model,
}) => {
  home.configure(NO_RETRIES);
  model.queue(limited(3600));
  const id = await api.create({ wait_out: 86_400 });
  const { turn_id } = await api.send(id, "Work.");
  const until = await untilPaused(api, id);

  let killed = 0;
  for (let round = 0; round < 3; round++) {
    killed = await eventually(async () => {
      const { worker } = await api.session(id);
      return worker?.pid !== killed && worker?.pid;
    });
    await killAndWait(killed);
  }

  await server.stop();
  await Promise.all(home.workerPids().map(killAndWait));
  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(join(home.stateDir, "sessions", id, "lock"), anHourAgo, anHourAgo);
  const next = await home.serve();
  const again = new Client(next.url, next.token, home.dir);
  await eventually(async () => (await again.session(id)).worker);

  expect(await again.session(id)).toMatchObject({ status: "running", paused_until: until });
  expect(model.requests).toHaveLength(1);
  await again.send(id, "Now.");
  expect((await again.wait(id, turn_id)).status).toBe("answered");
});

test("a rate limit during compaction is waited out too", async ({ api, home, model }) => {
  home.configure(NO_RETRIES);
  const id = await api.create({ wait_out: 600 });
  model.queue("word ".repeat(3000));
  await api.ask(id, "Say a lot.");
  const overflow = { status: 400, body: { error: { message: "prompt is too long" } } };
  model.queue(overflow, limited(1), "Done.");

  expect((await api.ask(id, "Go on.")).status).toBe("answered");
  expect(await api.log(id, "turn.paused")).toMatchObject([{ code: "rate_limited" }]);
});

test("a delegate and a chain inherit wait_out, and a chain cannot raise it", async ({
  api,
  home,
  model,
}) => {
  home.configure(NO_RETRIES);
  const id = await api.create({ wait_out: 600 });
  model.queue(calls("delegate", { task: "A job." }), limited(1), "The job is done.");

  expect((await api.ask(id, "Delegate.")).status).toBe("answered");
  expect(model.requests.at(-1).messages.at(-1).content).toContain("The job is done.");

  await expect(api.ok("POST", "/v1/sessions", { continues: id, wait_out: 601 })).rejects.toThrow(
    "cannot raise",
  );
  const { session } = await api.ok("POST", "/v1/sessions", { continues: id });
  expect(session.wait_out).toBe(600);
});

const outage = (pauses) => ({ since: new Date(0).toISOString(), pauses });

test.for([
  [{}, undefined, 10_000, { until: 11_000 }],
  [{ outage: outage(3) }, undefined, 10_000, { until: 18_000 }],
  [{ outage: outage(5000) }, undefined, 10_000, { until: 70_000 }],
  [{ outage: outage(9) }, undefined, 90_000, { until: 100_000 }],
  [{}, 50_000, 10_000, { until: 50_000 }],
  [{ waitedMs: 70_000 }, 50_000, 10_000, { kind: "give_up" }],
  [{ outage: outage(1) }, undefined, 100_000, { kind: "give_up" }],
])("with 100 s to wait, %j and a reset at %s, at %s", ([turn, retryAt, now, plan]) => {
  expect(planPause(turn, { retryAt }, 100, now)).toMatchObject(plan);
});
