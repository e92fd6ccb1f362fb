import { randomBytes } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { getRetryDelayMs } from "../../../api/service/notifications/delivery-queue.ts";
import { shouldGiveUp } from "../../../api/service/notifications/webhook-sender.ts";
import { eventually } from "../../support/chi.ts";
import { assertSchema } from "../../support/contract-check.ts";
import { calls, test } from "../../support/fixtures.ts";
import { serve, startReceiver } from "./rig.ts";

const secret = `whsec_${randomBytes(32).toString("base64")}`;

test("a question and an ending arrive signed, as the contract describes them", async ({
  home,
  model,
}) => {
  const [all, endings] = [await startReceiver(), await startReceiver()];
  home.env.HOOK_SECRET = secret;
  home.configure({
    webhooks: [
      { url: all.url, secret_env: "HOOK_SECRET" },
      { url: endings.url, events: ["turn.ended"] },
    ],
  });
  const { api } = await serve(home);
  model.queue(calls("ask_user_question", { question: "Which?", options: ["A", "B"] }), "Fertig ✓");
  const id = await api.create({ metadata: { ticket: 7 } });
  const { question, turn_id } = await api.ask(id, "go");
  await api.answer(id, question, { options: ["A"] });
  await Promise.all([all.got("Fertig ✓"), endings.got("Fertig ✓")]);

  const verified = all.attempts.map(({ body, headers }) =>
    new Webhook(secret).verify(body, headers),
  );
  const common = { session_id: id, turn_id, metadata: { ticket: 7 } };
  expect(verified).toMatchObject([
    {
      type: "question.asked",
      data: { ...common, question: { id: question.id, options: ["A", "B"] } },
    },
    { type: "turn.ended", data: { ...common, status: "answered" } },
  ]);
  for (const payload of verified)
    assertSchema("#/components/schemas/WebhookPayload", payload, payload.type);
  expect(endings.attempts.map(({ headers }) => headers["webhook-signature"])).toEqual([undefined]);
});

test("a refused event is sent again under its id, in order, and holds up no other session", async ({
  home,
  model,
}) => {
  const receiver = await startReceiver(({ data }) => (data.text === "one" ? 500 : 204));
  home.configure({ webhooks: [{ url: receiver.url, secret }] });
  const { api } = await serve(home);
  model.queue("one", "two", "other");
  const id = await api.create();
  await api.ask(id, "1");
  await api.ask(id, "2");
  await api.ask(await api.create(), "3");
  await receiver.got("other");
  await eventually(async () => (await api.get("/v1/metrics")).includes("chi_webhooks_failing 1"));
  receiver.answer = () => 204;
  await receiver.got("two");

  expect(receiver.texts()).toEqual(["other", "one", "two"]);
  const tries = receiver.attempts.filter(({ payload }) => payload.data.text === "one");
  expect(tries.length).toBeGreaterThan(1);
  expect(new Set(tries.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
});

test("nothing is lost to a killed server or to there being none, and what was taken is not repeated", async ({
  home,
  model,
}) => {
  const receiver = await startReceiver(({ data }) =>
    data.text === "in flight" ? new Promise(() => {}) : 204,
  );
  home.configure({ webhooks: [{ url: receiver.url, secret }] });
  model.queue("before any server", "in flight", "while down");
  const id = JSON.parse(
    (await home.run(["send", "--new", "--wait", "--format", "json", "-m", "1"])).stdout,
  ).session_id;
  const { server, api } = await serve(home);
  await api.ask(id, "2");
  await eventually(() => receiver.attempts.length === 2);
  await server.stop("SIGKILL");
  await home.run(["send", id, "--wait", "-m", "3"]);
  receiver.answer = () => 204;
  await home.serve();
  await receiver.got("while down");
  expect(receiver.texts()).toEqual(["before any server", "in flight", "while down"]);
});

test("two servers send each event once, and one takes over from the other", async ({
  home,
  model,
}) => {
  const receiver = await startReceiver();
  home.configure({ webhooks: [{ url: receiver.url, secret }] });
  const [first, second] = [await serve(home), await serve(home)];
  model.respond((request) => `re ${request.messages.at(-1).content}`);
  const id = await first.api.create();
  for (let turn = 0; turn < 6; turn++) await (turn % 2 ? first : second).api.ask(id, `${turn}`);
  // An event is sent again unless its sender has noted that it was taken.
  const folder = dirname(home.logPath(id));
  const { cursor } = await first.api.session(id);
  const noted = (name) =>
    name.startsWith("webhook-") && Number(home.read(join(folder, name))) === cursor;
  await eventually(() => readdirSync(folder).some(noted));
  await first.server.stop();
  await second.api.ask(id, "6");
  await receiver.got("re 6");
  expect(receiver.texts()).toEqual([0, 1, 2, 3, 4, 5, 6].map((turn) => `re ${turn}`));
});

test("a new receiver gets no old history, nor do forks and imports repeat any", async ({
  api,
  home,
  model,
}) => {
  model.queue("old", "new", "in the fork", "in the import");
  const id = await api.create();
  await api.ask(id, "1");
  expect(home.has(join(home.stateDir, "webhooks"))).toBe(false);
  expect(readdirSync(dirname(home.logPath(id))).join()).not.toContain("webhook");

  const receiver = await startReceiver();
  // File times tick coarsely, and the config must be seen to be newer than the turn.
  const { updated_at } = await api.session(id);
  await eventually(
    () => statSync(home.write("clock", "tick")).ctimeMs > Date.parse(updated_at) + 1,
  );
  home.configure({ webhooks: [{ url: receiver.url, secret }] });
  await api.ask(id, "2");
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`);
  const copy = await api.ok(
    "POST",
    "/v1/import?new_id=true",
    await api.get(`/v1/sessions/${id}/export`),
  );
  await api.ask(fork.id, "3");
  await api.ask(copy.session.id, "4");
  await Promise.all(["new", "in the fork", "in the import"].map(receiver.got));
  expect(receiver.attempts).toHaveLength(3);
});

test("a receiver with a mistake is named without its secrets, and gets its events once mended", async ({
  home,
  model,
}) => {
  const receiver = await startReceiver();
  home.configure({ webhooks: [{ url: receiver.url, secret: "hunter2!" }] });
  const { server, api } = await serve(home);
  await eventually(() => server.output.stderr.includes("its secret must be base64"));
  model.queue("held");
  await api.ask(await api.create(), "1");
  home.configure({ webhooks: [{ url: receiver.url, secret }] });
  await api.create();
  await receiver.got("held");
  const [{ body, headers }] = receiver.attempts;
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: "turn.ended" });
  expect(server.output.stderr + home.read(join(home.stateDir, "logs/server.log"))).not.toMatch(
    /hunter2|\/hook/,
  );
});

test("retries slow down to a quarter of an hour, and end only after three days and ten tries", () => {
  expect([1, 2, 5, 11, 2000].map((failures) => getRetryDelayMs(failures, 0) / 1000)).toEqual([
    1, 2, 16, 900, 900,
  ]);
  const day = 86_400_000;
  expect([
    shouldGiveUp(500, 2 * day),
    shouldGiveUp(1, 30 * day),
    shouldGiveUp(10, 4 * day),
  ]).toEqual([false, false, true]);
});
