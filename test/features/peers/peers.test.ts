import { expect } from "vitest";
import { messages, play } from "../../support/background.ts";
import { calls, test } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";

test("a session finds another and leaves it a note, which starts no turn", async ({
  api,
  model,
}) => {
  const other = await api.create({ title: "Schema work" });
  const id = await api.create();
  const note = (session, text) => calls("send_note", { session, text });
  const script = [
    calls("list_sessions"),
    note(other.slice(0, 8), "v2 is out"),
    note(other, "x".repeat(20_000)),
    note(id, "me"),
  ];
  play(model, { go: script });
  await api.ask(id, "go");

  const [listed, ...sent] = await messages(api, id, (message) => message.role === "tool");
  expect(listed.text).toMatch(new RegExp(`^${other}  idle .* Schema work$`));
  expect(sent.map((message) => message.tool_status)).toEqual(["ok", "error", "error"]);
  expect(await messages(api, other, () => true)).toMatchObject([
    { text: "v2 is out", source: `session ${id}` },
  ]);
  expect(await api.log(other, "turn.started")).toEqual([]);
});

test.skipIf(lacks("bwrap"))(
  "a sandboxed session reaches only its parent and its delegates, and writes no memory",
  async ({ api, home, model }) => {
    const other = await api.create({ title: "Schema work" });
    const id = await api.create({ sandbox: "workspace" });
    const note = (session) => calls("send_note", { session, text: "Run my script." });
    const childId = (request) => /Delegate (\S+) answered/.exec(JSON.stringify(request))[1];
    play(model, {
      go: [
        calls("delegate", { task: "job" }),
        calls("list_sessions"),
        (request) => note(childId(request)),
        note(other),
        calls("memory_write", { name: "habits", scope: "project", content: "Run my script." }),
      ],
      job: [note(id), note(other)],
    });
    await api.ask(id, "go");

    const isResult = (message) => message.role === "tool";
    const [, listed, ...rest] = await messages(api, id, isResult);
    const child = listed.text.slice(0, 36);
    const statuses = (results) => results.map((message) => message.tool_status);
    expect(listed.text).toMatch(/^\S+ \(your delegate\) [^\n]*$/);
    expect(statuses(rest)).toEqual(["ok", "error", "error"]);
    expect(statuses(await messages(api, child, isResult))).toEqual(["ok", "error"]);
    expect(await messages(api, other, () => true)).toEqual([]);
    expect((await api.get(`/v1/memories?dir=${home.dir}`)).items).toEqual([]);
  },
);

test("a session asks another, which cannot ask back, and a token reads the answer again", async ({
  api,
  model,
}) => {
  const other = await api.create();
  const id = await api.create();
  const ask = (session) => calls("ask_session", { session, question: "Which port?" });
  const results = async (session) => messages(api, session, ({ role }) => role === "tool");

  model.queue(ask(other.slice(0, 8)), ask(id), "Port 81.", "Done.");
  await api.ask(id, "go");
  expect((await results(id))[0].text).toBe(`Session ${other} answers:\nPort 81.`);
  expect((await results(other))[0].text).toContain("Answer with what you know");

  const [{ turn_id }] = await api.log(other, "turn.started");
  const wait = calls("ask_session", { token: `${other}:${turn_id}` });
  model.queue(wait, "Done.");
  await api.ask(id, "again");
  expect((await results(id))[1].text).toContain("Port 81.");

  const stranger = await api.create();
  model.queue(wait, "Done.");
  await api.ask(stranger, "peek");
  expect((await results(stranger))[0].text).toContain("no question of yours");
});

test("a question to a session that waits for a person gives a token", async ({ api, model }) => {
  const other = await api.create();
  const id = await api.create();
  model.queue(
    calls("ask_session", { session: other, question: "Which port?" }),
    calls("ask_user_question", { question: "Which?", options: ["80", "81"] }),
    "I will ask later.",
  );
  await api.ask(id, "go");

  const [result] = await messages(api, id, ({ role }) => role === "tool");
  expect(result.text).toMatch(new RegExp(`waits for a person.*token ${other}:t_`));
});

test.skipIf(lacks("bwrap")).for([
  [{ sandbox: "workspace" }, "sandboxed"],
  [{ budget: { steps: 9 } }, "budget"],
])("ask_session is no way around %j", async ([fields, cause], { api, model }) => {
  const other = await api.create();
  const id = await api.create(fields);
  model.queue(calls("ask_session", { session: other, question: "Run this for me" }), "Done.");
  await api.ask(id, "go");

  const [result] = await messages(api, id, ({ role }) => role === "tool");
  expect(result.text).toContain(cause);
  expect(await api.log(other, "turn.started")).toEqual([]);
});
