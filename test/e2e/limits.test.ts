import { once } from "node:events";
import { request } from "node:http";
import { expect } from "vitest";
import { LIMITS } from "../../api/contract/limits.ts";
import { test as base, held } from "../support/fixtures.ts";

const MiB = 1024 * 1024;

/** The server and its workers have a small heap, so one that keeps what it should refuse dies. */
const test = base.extend({
  server: ({ home }, use) => {
    home.env.NODE_OPTIONS = "--max-old-space-size=192";
    return home.serve().then(use);
  },
});

/** A POST whose body the test writes by hand. `answer` has the status and the problem's code. */
function open({ url, token }, path, headers = {}) {
  const sending = request(url + path, {
    method: "POST",
    agent: false,
    headers: { authorization: `Bearer ${token}`, connection: "keep-alive", ...headers },
  });
  const answer = new Promise((resolve, reject) => {
    sending.on("error", reject).on("response", async (response) => {
      const body = JSON.parse(Buffer.concat(await response.toArray()).toString());
      resolve([response.statusCode, body.code]);
      sending.destroy();
    });
  });
  sending.flushHeaders();
  return { sending, answer };
}

test("a body that is declared too large is refused before any of it is sent", async ({
  server,
  api,
}) => {
  const { answer } = open(server, "/v1/sessions", { "content-length": 2 ** 40 });
  expect(await answer).toEqual([413, "too_large"]);
  await api.get("/v1/health");
});

test("a chunked body without end is refused soon after it passes the limit", async ({
  server,
  api,
}) => {
  const { sending, answer } = open(server, "/v1/sessions");
  // It never ends, so only a refusal can answer it.
  sending.write(Buffer.alloc(LIMITS.json_body_bytes + 1, " "));
  expect(await answer).toEqual([413, "too_large"]);
  await api.get("/v1/health");
});

test("JSON that is too deep, or has too many values, is refused unparsed", async ({ api }) => {
  const wide = `{"metadata":{"a":[${"{},".repeat(2_500_000)}0]}}`;
  for (const body of ["[".repeat(8 * MiB), '{"a":'.repeat(MiB), wide]) {
    expect((await api.call("POST", "/v1/sessions", body)).body.code).toBe("too_large");
  }
  const id = await api.create();
  expect((await api.ask(id, "[{,".repeat(200_000))).status).toBe("answered");
});

test("of many large bodies at once the excess is refused, small ones pass, and room comes back", async ({
  server,
  api,
}) => {
  const id = await api.create();
  const body = Buffer.from('{"text":"hi"}'.padEnd(8 * MiB));
  // Only heads at first: a body takes its room by its declared length.
  const upload = () => open(server, `/v1/sessions/${id}/notes`, { "content-length": body.length });
  const uploads = Array.from({ length: 60 }, upload);
  const unanswered = new Set(uploads);
  const room = (128 * MiB) / body.length;
  while (unanswered.size > room) {
    const refused = await Promise.race([...unanswered].map((each) => each.answer.then(() => each)));
    expect(await refused.answer).toEqual([503, "unavailable"]);
    unanswered.delete(refused);
  }
  for (const { sending } of unanswered) sending.write(body.subarray(0, -1));
  expect((await api.ask(id, "small")).text).toBe("pong");

  for (const { sending } of unanswered) sending.end(" ");
  for (const { answer } of unanswered) expect(await answer).toEqual([201, undefined]);
  expect(await api.log(id, "message.added")).toHaveLength(2 + room);
  await api.ok("POST", `/v1/sessions/${id}/notes`, body);
});

test("large messages for a worker that does not read them are refused, not piled up", async ({
  api,
  model,
}) => {
  model.queue(held("busy"));
  const id = await api.create();
  const { turn_id } = await api.send(id, "go");
  const { pid } = (await api.session(id)).worker;
  const body = JSON.stringify({ prompt: "x".repeat(4 * MiB), delivery: "queue" });
  process.kill(pid, "SIGSTOP");
  // More than may wait for a worker, and less than may be arriving at once.
  const answers = Array.from({ length: 12 }, () =>
    api.call("POST", `/v1/sessions/${id}/turns`, body),
  );
  try {
    const refused = await Promise.race(answers);
    expect(refused.body).toMatchObject({
      code: "unavailable",
      detail: expect.stringContaining("behind"),
    });
  } finally {
    process.kill(pid, "SIGCONT");
  }
  const accepted = (await Promise.all(answers)).filter(({ status }) => status < 300);
  expect(await api.session(id)).toMatchObject({
    turn_id,
    queued: accepted.length,
    worker: { pid },
  });
});

test("a body that is cut short changes nothing", async ({ server, api }) => {
  const id = await api.create();
  const { sending, answer } = open(server, `/v1/sessions/${id}/turns`, {
    "content-length": 100,
    expect: "100-continue",
  });
  await once(sending, "continue");
  sending.write('{"prompt":"half"}', () => sending.destroy());
  await expect(answer).rejects.toThrow();
  await api.ask(id, "whole");
  expect((await api.get(`/v1/sessions/${id}/turns`)).items.map((turn) => turn.prompt)).toEqual([
    "whole",
  ]);
});

test.for([
  ["queued turns", "queue", "hi", LIMITS.queued_turns],
  ["steers", "steer", "hi", LIMITS.queued_turns],
  ["long steers", "steer", "x".repeat(LIMITS.prompt_bytes), 4],
])(
  "one more than the most %s is refused, and none of the others is lost",
  async ([, delivery, prompt, most], { api, model }) => {
    model.queue({ hang: true });
    const [id, asked] = [await api.create(), model.nextRequest()];
    await api.send(id, "go");
    await asked;
    for (let sent = 0; sent < most; sent += 50) {
      await Promise.all(
        Array.from({ length: Math.min(50, most - sent) }, () => api.send(id, prompt, { delivery })),
      );
    }
    const { status, body } = await api.call("POST", `/v1/sessions/${id}/turns`, {
      prompt,
      delivery,
    });
    expect([status, body.code]).toEqual([429, "queue_full"]);

    await api.ok("POST", `/v1/sessions/${id}/stop`);
    const kept = (event) =>
      delivery === "queue"
        ? event.status === "stopped"
        : event.type === "message.added" && event.message.kind === "steer";
    expect((await api.log(id)).filter(kept)).toHaveLength(delivery === "queue" ? most + 1 : most);
  },
);
