import { expect } from "vitest";
import { backdate, ending, messages, play } from "../../support/background.ts";
import { killAndWait } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { calls, held, test } from "../../support/fixtures.ts";

const remind = (name, interval_minutes = 60) =>
  calls("register_reminder", { name, description: `check ${name}`, interval_minutes });
const names = async (api, id) =>
  (await api.get(`/v1/sessions/${id}/reminders`)).items.map(({ name }) => name);

/** Kills everything, lets years pass for the session's reminders, and starts a server again. */
async function downtime(home, server, id) {
  await server.stop("SIGKILL");
  await Promise.all(home.workerPids().map(killAndWait));
  backdate(home, id);
  const { url, token } = await home.serve();
  return new Client(url, token, home.dir);
}

test("after downtime, all that were missed make one turn", async ({ api, home, model, server }) => {
  play(model, { go: [remind("ci"), remind("mail"), "set"] });
  const id = await api.create();
  await api.ask(id, "go");
  const later = await downtime(home, server, id);

  expect((await ending(later, id, 2)).text).toContain('[Your reminder "mail" is due]\ncheck mail');
  expect((await later.ask(id, "and?")).text).toBe("saw: and?");
  expect(await later.log(id, "turn.started")).toHaveLength(3);
  for (const { due_at } of (await later.get(`/v1/sessions/${id}/reminders`)).items) {
    expect(Date.parse(due_at)).toBeGreaterThan(Date.now());
  }
});

test("one that is due waits for the running turn, then fires once", async ({
  api,
  home,
  model,
  server,
}) => {
  const slow = held("working");
  play(model, { go: [remind("ci"), slow] });
  const id = await api.create();
  const events = await api.events(id);
  await api.send(id, "go");
  await events.until("message.delta");
  const later = await downtime(home, server, id);
  await (await later.events(id)).until("message.delta");
  expect(await later.session(id)).toMatchObject({ status: "running", queued: 0 });

  slow.finish();
  await ending(later, id, 2);
  const fired = await messages(later, id, (message) => message.kind === "reminder");
  expect(fired).toHaveLength(1);
  expect(fired[0].seq).toBeGreaterThan((await ending(later, id, 1)).seq);
});

test("they outlive a restart, and end by name or with the session", async ({ api, model }) => {
  const cancel = calls("cancel_reminder", { name: "a" });
  play(model, {
    go: [
      remind("a"),
      remind("b/c d"),
      remind("e"),
      remind("e", 5),
      cancel,
      calls("list_reminders"),
    ],
  });
  const id = await api.create();
  expect((await api.ask(id, "go")).text).toMatch(/^saw: b\/c d: every 60 min.*\ne: every 5 min.*$/);
  await api.ok("POST", `/v1/sessions/${id}/restart`);
  expect(await names(api, id)).toEqual(["b/c d", "e"]);

  const path = `/v1/sessions/${id}/reminders/${encodeURIComponent("b/c d")}`;
  expect((await api.call("DELETE", path)).status).toBe(204);
  expect((await api.call("DELETE", path)).status).toBe(404);
  expect(await names(api, id)).toEqual(["e"]);
  await api.ok("POST", `/v1/sessions/${id}/stop`);
  expect(await names(api, id)).toEqual([]);
});

test("an archived session's reminders wait until it is back", async ({
  api,
  home,
  model,
  server,
}) => {
  play(model, { go: [remind("ci"), "set"] });
  const id = await api.create();
  await api.ask(id, "go");
  await api.ok("PATCH", `/v1/sessions/${id}`, { archived: true });
  const later = await downtime(home, server, id);
  await later.ok("PATCH", `/v1/sessions/${id}`, { title: "awake, but archived" });
  const { cursor } = await later.session(id);
  expect((await later.get(`/v1/sessions/${id}/wait?cursor=${cursor}&timeout=1.5`)).status).toBe(
    "running",
  );

  await later.ok("PATCH", `/v1/sessions/${id}`, { archived: false });
  expect((await ending(later, id, 2)).text).toContain("check ci");
});
