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
