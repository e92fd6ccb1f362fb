import { expect } from "vitest";
import { held, test } from "../support/fixtures.ts";

test("a prompt is a command only when asked for, and only when it names one", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  for (const [prompt, commands] of [
    ["/help", false],
    ["!touch x", false],
    ["/usr/bin is missing", true],
    ["/tmp is full", true],
    ["/home is full", true],
    ["![alt](a.png) what is this?", true],
  ]) {
    const { status, warnings } = await api.ask(id, prompt, { commands });
    expect([status, warnings]).toEqual(["answered", undefined]);
    expect(model.requests.at(-1).messages.at(-1).content).toBe(prompt);
  }
  expect(home.has("x")).toBe(false);
  expect((await api.command(id, "/rolback")).warnings).toEqual([
    expect.stringContaining("Did you mean /rollback?"),
  ]);
  expect((await api.command(id, "/modle")).warnings).toEqual([
    expect.stringContaining("Did you mean /model?"),
  ]);
});

test("every listed command runs", async ({ api }) => {
  const id = await api.create();
  await api.ask(id, "hello");
  const { items } = await api.get(`/v1/sessions/${id}/commands`);
  expect((await api.get("/v1/commands")).items).toEqual(items);
  const help = (await api.command(id, "/help")).text;
  for (const { name, usage } of items) {
    expect(help).toContain(usage);
    if (name === "cut") continue; // It needs a message.
    expect(await api.command(id, `/${name}`), name).toMatchObject({
      status: "command",
      text: expect.stringMatching(/\S/),
    });
  }
});

test("commands change settings, and a bad value says which are good", async ({ api, model }) => {
  const id = await api.create();
  await api.ask(id, "hello");
  await api.command(id, "/model box:other");
  const flagged = { prompt: "/model third --default", commands: true };
  expect((await api.call("POST", `/v1/sessions/${id}/turns`, flagged)).body.detail).toContain(
    "only a name",
  );
  await api.command(id, "/THINKING High");
  await api.command(id, "/archive");
  expect(await api.session(id)).toMatchObject({
    model: "box:other",
    thinking: "high",
    archived: true,
  });
  expect(await api.command(id, "/thinking lots")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("medium"),
  });
  expect((await api.log(id, "context.rewritten")).map((event) => event.reason)).toEqual([
    "model",
    "thinking",
  ]);

  await api.ask(id, "again");
  expect(model.requests.at(-1)).toMatchObject({ model: "other", reasoning_effort: "high" });
  expect((await api.session(id)).archived).toBe(false);
  expect((await api.command(id, "/stats")).text).toMatch(/turns +2 /);
});

test("the queue can be managed while a turn runs", async ({ api, model }) => {
  const reply = held("done");
  model.queue(reply);
  const id = await api.create({ prompt: "work" });
  const kept = await api.send(id, "/queue first", { commands: true });
  const dropped = await api.send(id, "/queue second", { commands: true });
  expect((await api.command(id, "/queue")).text).toMatch(
    /^1\. t_\w+ {2}first\n2\. t_\w+ {2}second$/,
  );
  expect((await api.command(id, "/unqueue")).text).toContain("second");

  reply.finish();
  expect((await api.wait(id, dropped.turn_id)).status).toBe("canceled");
  expect((await api.wait(id, kept.turn_id)).status).toBe("answered");
});

test("!CMD needs approve, holds a restart, and shows the model its output", async ({
  api,
  home,
  model,
}) => {
  const sender = api.as(
    (await home.run(["token", "create", "ci", "--scope", "send"])).stdout.trim(),
  );
  const shell = { prompt: "!echo hi", commands: true };
  expect((await sender.call("POST", "/v1/sessions", { dir: home.dir, ...shell })).status).toBe(403);
  expect((await api.get("/v1/sessions")).items).toEqual([]);
  const id = await api.create();
  expect((await sender.call("POST", `/v1/sessions/${id}/turns`, shell)).status).toBe(403);

  const { turn_id } = await api.send(id, "!until [ -e go ]; do sleep 0.02; done; echo hi", {
    commands: true,
  });
  expect((await api.call("POST", `/v1/sessions/${id}/restart`)).body.reason).toBe(
    "command_running",
  );
  home.write("go", "");
  expect(await api.wait(id, turn_id)).toMatchObject({
    status: "command",
    text: expect.stringMatching(/^hi/),
  });
  await api.ask(id, "what did it say?");
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/ran a command.*echo hi\\nhi/);
});

test("another agent's !CMD goes through the guardrails", async ({ api }) => {
  const id = await api.create({ parent_answers: "hard" });
  const { question } = await api.with({ "chi-actor": "parent" }).command(id, "!git push");
  expect(question).toMatchObject({ kind: "approval", allowed_options: ["Deny"] });
  expect((await api.answer(id, question, { options: ["Deny"] })).status).toBe("failed");
});

test("a hook judges another agent's !CMD, but not a person's", async ({ api, home }) => {
  const hook = 'export default (chi) => chi.on("before_tool_call", () => ({ deny: "not today" }));';
  home.write(`${home.configDir}/plugins/guard.mjs`, hook);
  const id = await api.create();
  expect((await api.with({ "chi-actor": "parent" }).command(id, "!touch a")).detail).toContain(
    "not today",
  );
  await api.command(id, "!touch b");
  expect([home.has("a"), home.has("b")]).toEqual([false, true]);
});

test("two aliases of one model each have their own settings, also in a fork", async ({
  api,
  home,
  model,
}) => {
  const models = {
    fast: { sampling: { temperature: 0.1 } },
    deep: { sampling: { temperature: 0.9 } },
  };
  home.configure({ model_aliases: { fast: "box:m", deep: "box:m" }, models });
  const id = await api.create({ model: "fast" });
  await api.ask(id, "1");
  await api.ask((await api.ok("POST", `/v1/sessions/${id}/fork`, {})).id, "2");
  for (const name of ["deep", "box:m"]) {
    await api.command(id, `/model ${name}`);
    await api.ask(id, name);
  }
  expect(model.requests.map((request) => request.temperature)).toEqual([0.1, 0.1, 0.9, undefined]);
  expect(await api.log(id, "context.rewritten")).toHaveLength(2);
});
