import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, killAndWait } from "../../support/chi.ts";
import { test } from "../../support/fixtures.ts";
import { setClock } from "../schedules/rig.ts";
import { serve, startReceiver } from "./rig.ts";

/** Merges into what is there, since the server may make a folder just as the copy is about to. */
function copy(from, to) {
  mkdirSync(to, { recursive: true, mode: 0o700 });

  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory() && entry.name !== "run") copy(source, target);
    if (entry.isFile()) copyFileSync(source, target);
  }
}

const hasStartingPoint = (home) =>
  readdirSync(home.stateDir, { recursive: true }).some((name) => name.endsWith(".history"));

const REPLACEMENTS = {
  "moved away": (state) => {
    renameSync(state, `${state}.old`);
    copy(`${state}.old`, state);
  },
  deleted: (state) => {
    copy(state, `${state}.copy`);
    // The server may write a file while the folder is being emptied.
    while (spawnSync("rm", ["-rf", state]).status !== 0);
    copy(`${state}.copy`, state);
  },
  "moved with the folder above it": (state) => {
    const parent = dirname(state);
    renameSync(parent, `${parent}.old`);
    copy(`${parent}.old`, parent);
  },
};

test.for(Object.keys(REPLACEMENTS))(
  "webhooks and the stream of changes go on when the state folder is %s and put back",
  async (how, { home, model }) => {
    const receiver = await startReceiver();
    home.configure({ webhooks: [{ url: receiver.url }] });
    const { api } = await serve(home);
    model.queue("before", "after", "later");
    await api.ask(await api.create(), "1");
    await receiver.got("before");
    await Promise.all(home.workerPids().map(killAndWait));

    REPLACEMENTS[how](home.stateDir);

    const changes = await api.stream("/v1/events");

    // Another process makes these changes, so only the watch can tell the server of them.
    for (const text of ["after", "later"]) {
      await home.run(["send", "--new", "--wait", "-m", text]);
      await receiver.got(text);
      await changes.until(({ session }) => session?.preview === text);
    }
    expect([...new Set(receiver.texts())]).toEqual(["before", "after", "later"]);
  },
);

test("a session's webhook does not wait for other sessions' that hang", async ({ home, model }) => {
  const receiver = await startReceiver(({ data }) =>
    data.text === "hang" ? new Promise(() => {}) : 204,
  );
  home.configure({ webhooks: [{ url: receiver.url }] });
  const { api } = await serve(home);
  model.respond(() => "hang");
  await Promise.all(Array.from({ length: 24 }, async () => api.ask(await api.create(), "go")));
  model.queue("healthy");

  await api.ask(await api.create(), "go");
  await receiver.got("healthy");

  // None of them had to wait until another was given up.
  await eventually(() => receiver.attempts.length >= 25);
  expect(receiver.mostAtOnce).toBeGreaterThanOrEqual(24);
});

test("a clock that goes back drops no webhook, and repeats no history", async ({ home, model }) => {
  const receiver = await startReceiver();
  model.queue("history", "old session", "new session");
  const { api, server } = await serve(home);
  const id = await api.create();
  await api.ask(id, "1");

  // A file's time comes from a coarser clock, which is up to 10 ms behind.
  const endedAt = Date.now();
  await eventually(() => Date.now() > endedAt + 10);
  home.configure({ webhooks: [{ url: receiver.url }] });
  await api.create();
  await eventually(() => hasStartingPoint(home));
  await server.stop();
  await Promise.all(home.workerPids().map(killAndWait));

  setClock(home, new Date(Date.now() - 3_600_000).toISOString());
  await home.run(["send", id, "--wait", "-m", "2"]);
  await home.run(["send", "--new", "--wait", "-m", "3"]);
  await serve(home);
  await Promise.all([receiver.got("old session"), receiver.got("new session")]);

  const created = JSON.parse(readFileSync(home.logPath(id), "utf8").split("\n")[0]).at;
  expect(receiver.attempts.map(({ payload }) => payload.timestamp < created)).toEqual([true, true]);
});
