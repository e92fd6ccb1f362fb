import { expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { assertSchema } from "../../support/contract-check.ts";
import { calls, test } from "../../support/fixtures.ts";
import { closedPort } from "../../support/ports.ts";
import { serve, startReceiver } from "./rig.ts";

const PAGE = "https://chi.example.com/agent";
const ask = calls("ask_user_question", { question: "Which?", options: ["A", "B"] });
const arrival = (receiver, count) =>
  eventually(() => receiver.attempts.length >= count && receiver.attempts);

test("a payload has the title, and a link by which the server answers", async ({ home, model }) => {
  const receiver = await startReceiver();
  home.configure({ server: { public_url: PAGE }, webhooks: [{ url: receiver.url }] });
  const { api } = await serve(home);
  model.queue(ask);
  const id = await api.create({ title: "Nightly" });
  await api.ask(id, "go");

  const [{ payload }] = await arrival(receiver, 1);

  assertSchema("#/components/schemas/WebhookPayload", payload, payload.type);
  const url = `${PAGE}/#/sessions/${id}`;
  expect(payload.data).toMatchObject({ title: "Nightly", url, attention: "question" });
  expect((await api.with({ origin: "https://chi.example.com" }).session(id)).id).toBe(id);
});

test("`needs_person` passes a question, a failure and a long turn, and nothing else", async ({
  home,
  model,
}) => {
  const [receiver, impatient] = [await startReceiver(), await startReceiver()];
  home.configure({
    webhooks: [
      { url: receiver.url, needs_person: true },
      { url: impatient.url, needs_person: true, long_turn_seconds: 0, events: ["turn.ended"] },
    ],
  });
  const { api } = await serve(home);
  const lookup = { name: "lookup", description: "Looks up.", parameters: { type: "object" } };
  const id = await api.create({ client_tools: [lookup] });

  model.queue(calls("lookup", {}), ask, "Quick.", { status: 400, body: { error: "No." } });
  const { question: call, turn_id } = await api.ask(id, "go");
  await api.answer(id, call, { text: "Found." });
  const [{ payload }] = await arrival(receiver, 1);
  await api.answer(id, payload.data.question, { options: ["A"] });
  await api.wait(id, turn_id);
  await api.ask(id, "fail");

  const reasons = async (each) =>
    (await arrival(each, 2)).map(({ payload }) => payload.data.attention);
  expect(await reasons(receiver)).toEqual(["question", "failure"]);
  expect(await reasons(impatient)).toEqual(["long_turn", "failure"]);
});

test("a command that fails needs no person", async ({ home, model }) => {
  const receiver = await startReceiver();
  home.configure({ webhooks: [{ url: receiver.url, needs_person: true }] });
  const { api } = await serve(home);
  const id = await api.create();

  expect((await api.command(id, "/redo")).status).toBe("failed");
  model.queue({ status: 400, body: { error: "No." } });
  const { turn_id } = await api.ask(id, "fail");

  expect((await arrival(receiver, 1))[0].payload.data.turn_id).toBe(turn_id);
});

test("Slack gets a model's mentions and links as text", async ({ home, model }) => {
  const receiver = await startReceiver();
  const webhooks = [{ url: receiver.url, format: "slack" }];
  home.configure({ server: { public_url: PAGE }, webhooks });
  const { api } = await serve(home);
  model.queue("<!channel> @here <https://a.example|click> *&amp;*", "&".repeat(9000));
  const id = await api.create({ title: "<@U123>\nNightly" });
  await api.ask(id, "go");
  await api.ask(id, "more");

  const [{ payload }, long] = await arrival(receiver, 2);

  const body = "&lt;!channel&gt; @\u200bhere &lt;https://a.example|click&gt; *&amp;amp;*";
  expect(payload).toMatchObject({ text: `Done: &lt;@U123&gt; Nightly: ${body}`, mrkdwn: false });
  expect(payload.blocks.map(({ text }) => [text.type, text.text])).toEqual([
    ["plain_text", "Done"],
    ["plain_text", "&lt;@U123&gt; Nightly"],
    ["plain_text", body],
    ["mrkdwn", `<${PAGE}/#/sessions/${id}|Open in chi>`],
  ]);
  expect(long.payload.blocks[2].text.text.length).toBeLessThanOrEqual(3000);
});

test("headers are sent, and their secrets reach neither a command nor `chi self`", async ({
  home,
  model,
}) => {
  const receiver = await startReceiver();
  home.env.PHONE = "tk_0123456789abcdef";
  const headers = {
    Authorization: "Bearer $" + "{PHONE}",
    "X-Api-Key": "key98765432109876543210",
    Rank: 5,
  };
  home.configure({ webhooks: [{ url: receiver.url, headers }] });
  const { api } = await serve(home);
  home.write("copied.txt", "key98765432109876543210");
  model.queue(calls("execute", { command: "printenv | grep -c ^PHONE; cat copied.txt" }), "Done.");
  const id = await api.create();
  await api.ask(id, "go");

  expect((await arrival(receiver, 1))[0].headers).toMatchObject({
    authorization: "Bearer tk_0123456789abcdef",
    "x-api-key": "key98765432109876543210",
    rank: "5",
  });
  expect((await api.log(id, "tool.finished"))[0].message.text).toMatch(/^0\n/);
  const { stdout } = await home.run(["self", "--format", "json"]);
  expect(stdout + home.read(home.logPath(id))).not.toMatch(/tk_0123|key98765/);
});

test("`chi webhook test` tries each receiver, and names what is wrong", async ({ home }) => {
  const [good, refusing] = [await startReceiver(), await startReceiver(() => 403)];
  const { url } = good;
  const nothing = await home.run(["webhook", "test"]);
  expect([nothing.code, nothing.stderr]).toEqual([1, expect.stringContaining("no `webhooks`")]);

  const expected = [
    [{ url, needs_person: true }, "delivered"],
    [{ url: refusing.url }, "failed: it answered 403"],
    [{ url: await closedPort() }, "ECONNREFUSED"],
    [{ url, format: "teams" }, "json or ntfy or slack, not teams"],
    [{ url, headers: { a: "$" + "{UNSET}" } }, "UNSET is not set"],
    [{ url, headers: { a: "hunter2\r\nb: c" } }, "its header a must be one line"],
    [{ url, headers: { "a b": "c" } }, "a name that HTTP does not allow"],
    [{ url, headers: { "Content-Length": "1" } }, "chi sets the header content-length"],
  ];
  home.configure({ webhooks: expected.map(([entry]) => entry) });
  const { code, stdout } = await home.run(["webhook", "test"]);

  expect(code).toBe(1);
  expect(stdout.trim().split("\n")).toEqual(
    expected.map(([, text]) => expect.stringContaining(text)),
  );
  expect(stdout).not.toMatch(/hunter2|\/hook/);
  expect(good.attempts).toHaveLength(1);
  assertSchema("#/components/schemas/TestWebhookPayload", good.attempts[0].payload, "test");
  expect((await home.run(["webhook", "test", "0"])).code).toBe(0);
});
