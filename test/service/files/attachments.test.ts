import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { addRemote, commandsOf, lastPrompt, refusal } from "../../cli/session-rig.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";
import { RELEASE, withRelease } from "../../support/release.ts";

const attach = (api, id, name, text) =>
  api.ok("POST", `/v1/sessions/${id}/attachments?name=${encodeURIComponent(name)}`, text);

/** A model that prints, with a command, each file that it was told of, and answers with that. */
function readAttachments(model) {
  model.respond(({ messages }) => {
    if (messages.at(-1).role === "tool") return messages.at(-1).content;

    const paths = JSON.stringify(messages).match(/(?<=is at )\S+/g);
    return calls("execute", { command: `cat ${paths.join(" ")}` });
  });
}

test.for([[], ["--remote", "box"]])(
  "chi %s send --file tells the model where to read",
  async (prefix, { home, server, model }) => {
    addRemote(home, server);
    readAttachments(model);
    const { chi, json, fresh } = commandsOf(home, ...prefix);
    const [one, two] = [home.write("../one.log", "first,"), home.write("../two.log", "second")];

    const started = await json(...fresh, "--file", one, "-m", "Read it", "--wait");
    expect(started.text).toContain("first,");
    expect(lastPrompt(model)).toContain('"one.log", of 6 bytes');

    const again = await chi("send", started.session_id, "--file", two, "-m", "/stats", "--wait");
    expect(again.stdout).toContain("first,second");
    expect(readdirSync(home.dir)).toEqual([]);
    expect(await chi(...fresh, "--file", "absent", "-m", "Hi")).toEqual(refusal(1, "no such file"));
  },
);

test("an attachment follows a fork, an export and a new session's `files`", async ({
  api,
  model,
}) => {
  readAttachments(model);
  const id = await api.create();
  const file = await attach(api, id, "a\n]b.txt", "the content");
  expect(await attach(api, id, "a\n]b.txt", "the content")).toEqual(file);
  await api.ask(id, "Read it", { files: [file.id] });
  expect(lastPrompt(model)).toContain('"a\\n]b.txt"');
  expect((await api.get(`/v1/sessions/${id}/turns`)).items).toMatchObject([
    { prompt: "Read it", files: [file] },
  ]);

  const other = await api.create();
  const foreign = await api.call("POST", `/v1/sessions/${other}/turns`, {
    prompt: "Hi",
    files: [file.id],
  });
  expect(foreign.body.code).toBe("bad_attachment");

  const created = await api.create({ prompt: "Read it", files: [file.id] });
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`);
  const exported = await api.get(`/v1/sessions/${id}/export`);
  const imported = await api.ok("POST", "/v1/import?new_id=true", exported);
  await api.ok("DELETE", `/v1/sessions/${id}`);

  for (const copy of [created, fork.id, imported.session.id]) {
    expect((await api.ask(copy, "Again", { delivery: "queue" })).text).toContain("the content");
  }
});

test("a file joins a running turn with its message", async ({ api, model }) => {
  const id = await api.create();
  const reply = held("Working");
  model.queue(reply, "Done");
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "Start");
  await events.until("message.delta");

  const { delivery } = await api.send(id, "And this", {
    files: [(await attach(api, id, "late.txt", "x")).id],
  });
  reply.finish();
  await api.wait(id, turn_id);

  expect([delivery, lastPrompt(model)]).toEqual(["steered", expect.stringContaining('"late.txt"')]);
});

test("a sandbox that is already running reads a new attachment", async ({ api, model, skip }) => {
  if (lacks("bwrap")) skip("bubblewrap is not installed");
  const id = await api.create({ sandbox: "read_only" });
  model.queue(calls("execute", { command: "true" }), "Ready");
  await api.ask(id, "Start");
  readAttachments(model);

  const file = await attach(api, id, "a.txt", "the content");

  expect((await api.ask(id, "Read it", { files: [file.id] })).text).toContain("the content");
});

test.skipIf(!RELEASE)(
  "a worker of release 0.1.0 hands over a session that gets a file",
  async ({ api, home, model }) => {
    const id = await withRelease(home, () => commandsOf(home).session());
    readAttachments(model);

    const file = await attach(api, id, "a.txt", "the content");

    expect((await api.ask(id, "Read it", { files: [file.id] })).text).toContain("the content");
    expect((await withRelease(home, () => home.run(["sessions", "show", id]))).code).toBe(0);
  },
);
