// Release 0.1.0 skips what it does not know. Its workers and servers may outlive an upgrade, and
// must then never run a turn without what bounds it.
import { describe, expect } from "vitest";
import { killAndWait } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";
import { RELEASE, withRelease } from "../support/release.ts";

async function startInRelease(home, ...flags) {
  const send = ["send", "--new", "-m", "Hello", "--format", "json", ...flags];
  return JSON.parse((await withRelease(home, () => home.run(send))).stdout);
}

describe.skipIf(!RELEASE)("beside release 0.1.0", () => {
  test("a new field is refused while its worker is busy, and then moves the session", async ({
    home,
    model,
    api,
  }) => {
    const reply = held("Hello.");
    model.queue(reply);
    const { session_id: id, turn_id } = await startInRelease(home);
    const oldWorker = (await api.session(id)).worker.pid;

    for (const fields of [{ until: "true" }, { budget: { steps: 1 } }]) {
      const sent = await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "Go", ...fields });
      expect(sent.body).toMatchObject({ code: "busy", detail: expect.stringContaining("older") });
    }
    reply.finish();
    await api.wait(id, turn_id);

    expect((await api.ask(id, "Go", { until: "true" })).check.passed).toBe(true);
    expect((await api.session(id)).worker.pid).not.toBe(oldWorker);

    const again = await withRelease(home, () => home.run(["sessions", "export", id]));
    expect(again.code, "the release still reads the log").toBe(0);
  });

  test("its worker cancels a reminder, and its endings get an error", async ({
    home,
    model,
    api,
  }) => {
    const reminder = { name: "look at CI", description: "Look.", interval_minutes: 60 };
    model.queue(calls("register_reminder", reminder), { status: 401 });
    const { session_id: id, turn_id } = await startInRelease(home, "--wait");
    const { worker } = await api.session(id);

    expect((await api.wait(id, turn_id)).error).toEqual({ code: "unknown", retryable: false });

    await api.ok("DELETE", `/v1/sessions/${id}/reminders/look%20at%20CI`);
    expect((await api.get(`/v1/sessions/${id}/reminders`)).items).toEqual([]);
    expect((await api.session(id)).worker).toEqual(worker);
  });

  test("its server neither takes a new field nor resumes a session that has one", async ({
    home,
    model,
  }) => {
    const server = await withRelease(home, () => home.serve());
    const post = (path, body) =>
      fetch(`${server.url}/v1/sessions${path}`, {
        method: "POST",
        headers: { authorization: `Bearer ${server.token}` },
        body: JSON.stringify(body),
      }).then((response) => response.json());

    const refused = await post("", { dir: home.dir, on_ask: "deny" });
    expect(refused.detail).toContain("on_ask");

    model.respond(() => ({ hang: true }));
    const setups = ["--on-ask=deny", "--max-steps=5", "--until=true", "--wait-out=60"];
    for (const flag of [...setups, "--sandbox=workspace"]) {
      const asked = model.nextRequest();
      const id = (await home.run(["send", "--new", "-m", "Go", flag])).stdout.trim();
      await asked;
      await Promise.all(home.workerPids().map(killAndWait));
      const log = home.read(home.logPath(id));

      expect((await post(`/${id}/turns`, { prompt: "Go on" })).code, flag).toBe("newer_format");
      const sent = await withRelease(home, () => home.run(["send", id, "-m", "Go on"]));
      expect([sent.code, home.read(home.logPath(id))], flag).toEqual([1, log]);
    }
    expect(model.requests).toHaveLength(setups.length + 1);
  });
});
