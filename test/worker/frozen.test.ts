import { expect } from "vitest";
import { eventually, killAndWait } from "../support/chi.ts";
import { held, test } from "../support/fixtures.ts";

const pidOf = async (api, id) => (await api.session(id)).worker?.pid;

/** Stops a worker for as long as `work` takes. */
async function whileFrozen(pid, work) {
  process.kill(pid, "SIGSTOP");
  try {
    return await work();
  } finally {
    process.kill(pid, "SIGCONT");
  }
}

test("new sessions go to a fresh worker, and the frozen one is reported", async ({ api, home }) => {
  const old = await api.create();
  await api.ask(old, "one");
  const pid = await pidOf(api, old);
  expect(await api.get("/v1/ready")).toEqual({ status: "ready" });

  const id = await whileFrozen(pid, async () => {
    const id = await api.create();
    expect((await api.ask(id, "two")).status).toBe("answered");
    expect(await pidOf(api, id)).not.toBe(pid);

    const { status, body } = await api.call("GET", "/v1/ready");
    expect([status, body.obstacles]).toEqual([503, ["frozen_worker"]]);
    expect(body.detail).toContain(`kill -CONT ${pid}`);
    expect(await api.get("/v1/health")).toEqual({ status: "ok" });

    const doctor = await home.run(["doctor", "--format", "json"]);
    expect(doctor.code).toBe(1);
    expect(JSON.parse(doctor.stdout).findings).toMatchObject([
      { code: "frozen_worker", detail: body.detail },
    ]);
    return id;
  });

  await eventually(async () => (await api.call("GET", "/v1/ready")).status === 200);
  expect(await api.log(id, "turn.started")).toHaveLength(1);
});

test("a local command passes over a frozen worker too", async ({ home }) => {
  await home.run(["send", "--new", "-m", "one", "--wait"]);
  const [pid] = home.workerPids();

  const sent = await whileFrozen(pid, () => home.run(["send", "--new", "-m", "two", "--wait"]));
  expect(sent.code).toBe(0);
});

test("a worker that comes back has kept its sessions, and their orders", async ({ api, model }) => {
  const reply = held("Done.");
  model.queue(reply);
  const id = await api.create();
  const events = await api.events(id);
  await api.send(id, "one");
  await events.until("message.delta");
  const pid = await pidOf(api, id);

  const { asking } = await whileFrozen(pid, async () => {
    const asking = api.ask(id, "two", { delivery: "queue" });
    await api.ask(await api.create(), "elsewhere");
    return { asking };
  });
  reply.finish();

  expect((await asking).status).toBe("answered");
  expect([await pidOf(api, id), await api.log(id, "turn.resumed")]).toEqual([pid, []]);
});

test("an order that a frozen worker never took does nothing when it comes back", async ({
  api,
}) => {
  const [old, id] = [await api.create(), await api.create()];
  await api.ask(old, "one");

  await whileFrozen(await pidOf(api, old), async () => {
    await api.ok("PATCH", `/v1/sessions/${id}`, { title: "first" });
    await api.ok("PATCH", `/v1/sessions/${id}`, { title: "second" });
    await api.ok("POST", `/v1/sessions/${id}/stop`);
  });
  await api.ask(old, "two");

  expect((await api.session(id)).title).toBe("second");
});

test("sessions that lost their worker twice share one again after that turn", async ({
  api,
  home,
  model,
}) => {
  const ids = [await api.create(), await api.create(), await api.create()];
  const reply = held("Done.");
  model.queue(...Array(6).fill({ hang: true }), reply, reply, reply);
  const turns = await Promise.all(ids.map((id) => api.send(id, "wait")));

  for (const requests of [3, 6]) {
    await eventually(() => model.requests.length === requests);
    await killAndWait(await pidOf(api, ids[0]));
  }
  await eventually(() => model.requests.length === 9);
  reply.finish();
  for (const [n, id] of ids.entries()) await api.wait(id, turns[n].turn_id);

  await eventually(() => home.workerPids().length === 0, "the workers of their own to exit");
  for (const id of ids) await api.ask(id, "more");
  expect(new Set(await Promise.all(ids.map((id) => pidOf(api, id)))).size).toBe(1);
});
