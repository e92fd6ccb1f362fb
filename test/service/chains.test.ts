import { renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect } from "vitest";
import { ending, play, reports } from "../support/background.ts";
import { killAndWait } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";

const link = (api, continues, fields = {}) =>
  api.call("POST", "/v1/sessions?wait=60", { continues, ...fields });
const remind = calls("register_reminder", {
  name: "ci",
  description: "look",
  interval_minutes: 60,
});

test("the next link has the settings and the recap, and not the transcript", async ({
  api,
  home,
  model,
}) => {
  const settings = {
    title: "Daily",
    thinking: "low",
    parent_answers: "hard",
    settings: { "recap.sentences": 3 },
  };
  const old = await api.create(settings);
  model.queue("private words", "Title: A day\nHalf is done.");
  await api.ok("POST", `/v1/sessions/${old}/notes`, { text: "private note" });
  await api.ask(old, "first");
  await api.command(old, "/recap");
  await api.ok("POST", `/v1/sessions/${old}/notes`, { text: "unread note" });
  const { body } = await link(api, old.slice(0, 8), { prompt: "go on", parent_answers: "soft" });

  expect(body.session).toMatchObject({
    ...settings,
    dir: home.dir,
    continues: old,
    archived: false,
    preview: "go on",
  });
  expect(body.warnings).toEqual([expect.stringContaining("capped at hard")]);
  expect(await api.session(old)).toMatchObject({ archived: true, continued_by: body.session.id });
  expect(JSON.stringify(model.requests[2])).toMatch(/Half is done.*unread note/);
  expect(JSON.stringify(model.requests[2])).not.toMatch(/private (words|note)/);

  await api.ok("DELETE", `/v1/sessions/${body.session.id}`);
  expect(await api.session(old)).not.toHaveProperty("continued_by");
});

test("a first message with an image that is refused leaves the old link as it was", async ({
  api,
  home,
}) => {
  const old = await api.create();
  const [image, schema] = [
    resolve("docs/examples/shot.png"),
    home.write("bad.json", '{"type":"objct"}'),
  ];
  const ran = await home.run([
    "send",
    "--new",
    "--continues",
    old,
    "--image",
    image,
    "--output-schema",
    schema,
    "-m",
    "x",
  ]);
  expect(ran).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("output_schema cannot be used"),
  });
  expect((await api.get("/v1/sessions")).items).toMatchObject([{ id: old, cursor: 1 }]);
});

test("a busy session, an unknown one and a second folder are refused", async ({
  api,
  home,
  model,
}) => {
  model.queue({ hang: true });
  const old = await api.create({ prompt: "go" });
  expect((await link(api, old)).body.code).toBe("busy");
  expect((await link(api, "last:nope")).body.code).toBe("not_found");
  expect((await link(api, old, { dir: home.dir })).body.code).toBe("invalid_request");
  expect((await api.session(old)).archived).toBe(false);
});

test("callers at once never fork a chain", async ({ api }) => {
  const first = await api.create();
  const rivals = await Promise.all([link(api, first), link(api, first)]);
  expect(rivals.map(({ status }) => status).sort()).toEqual([201, 409]);

  const keyed = api.with({ "idempotency-key": "k" });
  const made = await Promise.all(
    [keyed, keyed, api, api].map((caller) => link(caller, `last:${first}`)),
  );
  const sessions = made.map(({ body }) => body.session);
  expect(sessions[0].id).toBe(sessions[1].id);
  expect(new Set(sessions.map((session) => session.continues)).size).toBe(3);
  expect((await api.get("/v1/sessions")).items).toHaveLength(1);
});

test("a link that a crash kept from being made is made again, with its reminders", async ({
  api,
  home,
  model,
}) => {
  model.queue(remind);
  const old = await api.create();
  await api.ask(old, "go");
  const lost = (await link(api, old)).body.session.id;
  // In one step, since its worker may still write a summary there.
  renameSync(dirname(home.logPath(lost)), join(home.root, "lost"));
  await Promise.all(home.workerPids().map(killAndWait));

  const { session, warnings } = (await link(api, old)).body;
  expect(warnings).toEqual([expect.stringContaining("no recap")]);
  expect((await api.get(`/v1/sessions/${session.id}/reminders`)).items).toHaveLength(1);
  expect((await api.get(`/v1/sessions/${old}/reminders`)).items).toEqual([]);
});

test("an open delegate reports to the new link", async ({ api, model }) => {
  const job = held("job done");
  play(model, { go: [calls("delegate", { task: "job", wait: false }), "sent"], job: [job] });
  const old = await api.create();
  await api.ask(old, "go");
  const { id } = (await link(api, old)).body.session;
  job.finish();

  expect((await ending(api, id, 1)).text).toContain("job done");
  expect(await reports(api, old)).toEqual([]);
});
