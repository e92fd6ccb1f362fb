// Several sessions on one model server.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { HostQueue } from "../../api/models/transport/host-queue.ts";
import { eventually, killAndWait } from "../support/chi.ts";
import { held, test } from "../support/fixtures.ts";
import { forcing, lacksLlamaServer, startLlamaServer } from "../support/llama-server.ts";
import { mock, rigAt, user } from "./rig.ts";

const CACHE_FULL = {
  status: 500,
  body: { error: { code: 500, message: "Context size has been exceeded.", type: "server_error" } },
};

/** A mock that keeps each request open for a moment, and records how many were open at its start. */
async function countingHost(answer = () => "ok") {
  const host = await mock();
  const open = [];
  let count = 0;
  host.respond(async () => {
    open.push(++count);
    await new Promise((resolve) => setTimeout(resolve, 30));
    count--;
    return answer();
  });
  return { ...host, open };
}

test("a host gets no more requests at once than its config allows", async () => {
  const host = await countingHost();
  const { ask } = rigAt(host.url, { max_concurrent_requests: 2 });

  await Promise.all(Array.from({ length: 6 }, () => ask()));
  expect(host.open).toHaveLength(6);
  expect(Math.max(...host.open)).toBeLessThanOrEqual(2);
});

test("a request that waits for its place can be canceled, and holds up no other", async () => {
  const host = await mock();
  const first = held("first");
  host.queue(first);
  const { ask } = rigAt(host.url, { max_concurrent_requests: 1 });
  const arrived = host.nextRequest();
  const running = ask();
  await arrived;

  const control = new AbortController();
  const waiting = [ask({}, { signal: control.signal }), ask({}, { signal: control.signal })];
  const last = ask();
  setImmediate(() => control.abort("stop"));
  await Promise.all(waiting.map((each) => expect(each).rejects.toBe("stop")));

  first.finish();
  await Promise.all([running, last]);
  expect(host.requests).toHaveLength(2);
});

test("the limit holds across workers, and a killed worker frees its place", async ({
  api,
  server,
  home,
  model,
}) => {
  home.configure({
    default: { model: "box:m" },
    hosts: { box: { url: model.url, max_concurrent_requests: 1 } },
    worker: { max_sessions: 1 },
  });
  model.queue({ hang: true });
  const [first, second] = [await api.create(), await api.create()];
  await api.send(first, "Take your time.");
  await eventually(() => model.requests.length === 1);
  const { turn_id } = await api.send(second, "Be quick.");
  await eventually(async () => (await api.log(second, "context.prepared")).length === 1);
  const { worker } = await api.session(first);
  expect((await api.session(second)).worker.pid).not.toBe(worker.pid);

  // With no server, nothing resumes the killed turn.
  await server.stop();
  expect(model.requests).toHaveLength(1);
  await killAndWait(worker.pid);

  expect((await home.run(["send", second, "--wait", "--turn", turn_id])).stdout).toContain("pong");
});

test("a busy worker gives another's request its turn at a limited host", async ({ home }) => {
  const createQueue = () => new HostQueue(home.stateDir, "box");
  const [busy, other] = [createQueue(), createQueue()];
  const served = [];
  const request = async (queue, name) => {
    const release = await queue.enter({ limit: 1, alone: false }, new AbortController().signal);
    served.push(name);
    await sleep(60);
    release();
  };

  const backlog = Array.from({ length: 12 }, () => request(busy, "busy"));
  await eventually(() => served.length >= 2);
  await Promise.all([...backlog, request(other, "other")]);

  expect(served.at(-1)).toBe("busy");
});

test("the limit holds after its lock files have been deleted", async ({ home }) => {
  const enter = (queue, signal) => queue.enter({ limit: 1, alone: false }, signal);
  const { signal } = new AbortController();
  const older = new HostQueue(home.stateDir, "box");
  (await enter(older, signal))();
  rmSync(join(home.stateDir, "hosts"), { recursive: true });
  await sleep(150);

  const release = await enter(older, signal);
  const newer = new HostQueue(home.stateDir, "box");
  await expect(enter(newer, AbortSignal.timeout(200))).rejects.toThrow("timeout");
  release();
});

test("requests that crowd each other out are tried again one at a time", async () => {
  let failures = 3;
  const host = await countingHost(() => (failures-- > 0 ? CACHE_FULL : "ok"));
  const { ask, models } = rigAt(host.url, { window_tokens: 8192 });

  await Promise.all([ask(), ask(), ask()]);
  expect(host.open.slice(3)).toEqual([1, 1, 1]);
  expect((await models.facts(await models.resolve())).window).toBe(8192);
});

test.for([
  [1000, "host_down", 3],
  [30_000, "context_overflow", 2],
  [40_000, "context_overflow", 1],
])(
  "a prompt of %i characters that never finds room in 8192 tokens is %s",
  async ([chars, code, requests]) => {
    const host = await mock(CACHE_FULL);
    const { ask } = rigAt(host.url, { window_tokens: 8192 }, { retry: { max: 2, base_delay: 0 } });

    await expect(ask({ messages: [user("x".repeat(chars))] })).rejects.toMatchObject({ code });
    expect(host.requests).toHaveLength(requests);
  },
);

test("a refusal that is not about the window is not reported as a small window", async ({
  api,
  model,
}) => {
  model.respond(() => ({ status: 413, body: "Request Entity Too Large" }));

  const { detail } = await api.ask(await api.create(), "Hello.");
  expect(detail).toContain("HTTP 413");
});

test.skipIf(lacksLlamaServer("sessions that share a real llama-server"))(
  "three sessions that together outgrow a real llama-server's window all keep their prompts",
  async ({ api, home }) => {
    const llama = await startLlamaServer({ window: 8192, sharedSlots: true });
    onTestFinished(() => llama.close());
    // The reply is long enough to keep each request in its slot until the others have come.
    const reply = "fine ".repeat(60).trim();
    home.configure({
      default: { model: "box:tiny" },
      hosts: { box: { url: llama.url, sampling: forcing(reply) } },
      worker: { max_sessions: 2 },
      retry: { base_delay: 0 },
    });
    const ids = [];
    for (let index = 0; index < 3; index++) ids.push(await api.create({ toolkit: "lean" }));

    const outcomes = await Promise.all(
      ids.map((id, index) => api.ask(id, `${index} `.repeat(1300))),
    );

    expect(outcomes.map(({ text }) => text)).toEqual([reply, reply, reply]);
    const logs = (await Promise.all(ids.map((id) => api.log(id)))).flat();
    expect(logs.filter(({ type }) => type === "context.rewritten")).toEqual([]);
    expect(logs.some(({ text }) => text?.includes("has no room"))).toBe(true);
    for (const { usage } of outcomes) expect(usage.input_tokens).toBeGreaterThan(2600);
  },
);
