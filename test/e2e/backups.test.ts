// A copy of the store, put back under a worker that is still there, or read where it lies.
import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, killAndWait } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, held, test } from "../support/fixtures.ts";

const copy = (from, to) => execFileSync("cp", ["-a", from, to]);

/** Each puts the copy of `sessions/` back in another way. */
const RESTORES = {
  "the whole folder": (backup, sessions) => {
    rmSync(sessions, { recursive: true });
    copy(backup, sessions);
  },
  "over the files that are there": (backup, sessions) => copy(`${backup}/.`, sessions),
  "the log alone": (backup, sessions, id) => {
    rmSync(join(sessions, id, "events.jsonl"));
    copy(join(backup, id, "events.jsonl"), join(sessions, id));
  },
};

function takeBackup(home) {
  const places = [join(home.root, "backup"), join(home.stateDir, "sessions")];
  copy(places[1], places[0]);
  return places;
}

test.for(Object.keys(RESTORES))(
  "after a restore of %s, the next message is in the restored log",
  async (way, { api, home, model, server }) => {
    const id = await api.create();
    await api.ask(id, "before the backup");
    const [backup, sessions] = takeBackup(home);
    await api.ask(id, "after the backup");

    await server.stop();
    RESTORES[way](backup, sessions, id);
    const { url, token } = await home.serve();
    const outcome = await new Client(url, token, home.dir).ask(id, "after the restore");

    const said = /(before|after) the \w+/g;
    const expected = ["before the backup", "after the restore"];
    expect(outcome.status).toBe("answered");
    expect(home.read(home.logPath(id)).match(said)).toEqual(expected);
    expect(JSON.stringify(model.requests.at(-1).messages).match(said)).toEqual(expected);
    expect((await home.run(["doctor"])).code).toBe(0);
  },
);

test.for(Object.keys(RESTORES))(
  "a turn that runs during a restore of %s does nothing more",
  async (way, { api, home, model }) => {
    const id = await api.create();
    await api.ask(id, "before the backup");
    const [backup, sessions] = takeBackup(home);
    const restored = home.read(home.logPath(id));

    const reply = { ...held(""), ...calls("execute", { command: "touch ran" }) };
    model.queue(reply);
    await api.send(id, "after the backup");
    await eventually(() => model.requests.length === 2);
    RESTORES[way](backup, sessions, id);
    reply.finish();

    const workerLog = join(home.stateDir, "logs/worker.log");
    await eventually(() => home.read(workerLog).includes("was replaced"));
    expect(home.read(home.logPath(id))).toBe(restored);
    expect((await api.ask(id, "after the restore")).status).toBe("answered");
    expect(home.has("ran")).toBe(false);
  },
);

const canMount = spawnSync("unshare", ["-rm", "mount", "--bind", "/tmp", "/tmp"]).status === 0;

test.skipIf(!canMount)("a read-only state folder can be read", async ({ api, home, server }) => {
  const id = await api.create();
  await api.ask(id, "zebra");
  await server.stop();
  await Promise.all(home.workerPids().map(killAndWait));
  rmSync(join(home.stateDir, "sessions", id, "summary.json"), { force: true });

  const script = 'mount --bind -o ro "$0" "$0" && exec "$@"';
  const wrapper = ["-rm", "sh", "-c", script, home.stateDir, process.execPath, home.bin];
  const options = { env: home.env, cwd: home.dir, encoding: "utf8" };
  const run = (...args) => spawnSync("unshare", [...wrapper, ...args], options);

  for (const args of [
    ["sessions", "list"],
    ["sessions", "list", "--search", "zebra"],
    ["sessions", "show", id],
    ["sessions", "export", id],
  ]) {
    const { status, stdout, stderr } = run(...args);
    expect([args, status, stderr]).toEqual([args, 0, ""]);
    expect(stdout).toContain("zebra");
  }
  for (const args of [["usage"], ["doctor"], ["sessions", "diff", id]]) {
    expect(run(...args).stderr, args.join(" ")).not.toMatch(/EROFS|read-only/);
  }
  for (const args of [
    ["send", id, "-m", "more"],
    ["send", "--new", "-m", "more"],
    ["sessions", "delete", id],
  ]) {
    const { status, stderr } = run(...args);
    expect([args, status, stderr]).toEqual([args, 1, expect.stringContaining("is read-only")]);
  }
});
