import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, held, test } from "../support/fixtures.ts";
import { install } from "../support/install.ts";

async function serveInstalled(home, version) {
  install(home, version);
  const { url, token } = await home.serve();
  return new Client(url, token, home.dir);
}
const restart = async (api, id, body) =>
  (await api.call("POST", `/v1/sessions/${id}/restart`, body)).body;
const workerOf = async (api, id) => (await api.session(id)).worker;

test("restart moves one session to the installed version, with its prefix and its streams", async ({
  home,
  model,
}) => {
  const api = await serveInstalled(home, "1.0.0");
  const [id, neighbour] = [await api.create(), await api.create()];
  const events = await api.events(id);
  for (const each of [id, neighbour]) await api.ask(each, "one");
  const old = await workerOf(api, id);
  home.write("AGENTS.md", "Written later, so it must not change the prompt.");
  install(home, "1.1.0");

  const [restarted, sent] = await Promise.all([
    restart(api, id),
    api.call("POST", `/v1/sessions/${id}/notes`, { text: "n" }),
  ]);
  expect(restarted).toEqual({
    session_id: id,
    from_version: "1.0.0",
    version: "1.1.0",
    deferred: false,
  });
  expect(sent.status).toBe(201);
  expect(await workerOf(api, id)).toEqual({
    pid: expect.toSatisfy((pid) => pid !== old.pid),
    version: "1.1.0",
  });
  expect(await workerOf(api, neighbour)).toEqual(old);
  const { cursor } = await api.ask(id, "two");
  expect(model.requests.at(-1).messages.slice(0, 2)).toEqual(model.requests[0].messages);
  await events.until((event) => event.seq === cursor);
  expect(events.events.filter((event) => event.seq)).toEqual(await api.log(id));

  const fresh = await api.create();
  await api.ask(fresh, "hi");
  expect((await workerOf(api, fresh)).version).toBe("1.1.0");
});

test("with a broken install the old worker keeps the session, and still has all its code", async ({
  home,
  model,
}) => {
  const api = await serveInstalled(home, "1.0.0");
  const id = await api.create();
  await api.ask(id, "one");
  const old = await workerOf(api, id);
  const root = install(home, "2.0.0");
  writeFileSync(`${root}/dist/worker.cjs`, 'throw new Error("bad build")');
  writeFileSync(`${root}/dist/chunks.txt`, "");

  expect(await restart(api, id)).toMatchObject({
    status: 409,
    reason: "failed",
    detail: expect.stringContaining("bad build"),
  });
  model.queue(calls("execute", { command: "echo fine > out" }));
  await api.ask(id, "two");
  expect([await workerOf(api, id), home.read("out")]).toEqual([old, "fine\n"]);
});

test("a restart is refused during a turn, and when_idle happens after the queue", async ({
  api,
  model,
}) => {
  const reply = held("one");
  model.queue(reply);
  const id = await api.create({ prompt: "one" });
  const events = await api.events(id);
  await api.send(id, "two", { delivery: "queue" });
  const old = await workerOf(api, id);
  expect(await restart(api, id)).toMatchObject({ code: "restart_refused", reason: "turn_running" });
  expect((await restart(api, id, { when_idle: true })).deferred).toBe(true);

  reply.finish();
  await events.until("restart.finished");
  const types = events.events
    .map((event) => event.type)
    .filter((type) => /ended|restart/.test(type));
  expect(types).toEqual(["restart.requested", "turn.ended", "turn.ended", "restart.finished"]);
  await eventually(() => !isAlive(old.pid));
  expect(await workerOf(api, id)).not.toBeNull();
});

test("after a deferred restart, the old worker stays until a slow successor has the session", async ({
  home,
  model,
}) => {
  // The successor says that it is ready, then stalls for longer than an empty worker waits.
  const stall = `if (process.argv.includes("--solo")) {
    const { write } = process.stdout;
    process.stdout.write = (line) => {
      write.call(process.stdout, line);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
    };
  }`;
  home.env.NODE_OPTIONS = `--require ${home.write("stall.cjs", stall)}`;
  const reply = held("one");
  model.queue(reply);
  const id = (await home.run(["send", "--new", "-m", "one"])).stdout.trim();
  const owner = () => JSON.parse(home.read(join(dirname(home.logPath(id)), "lock")));
  const old = owner();
  await home.run(["sessions", "restart", id, "--when-idle"]);

  reply.finish();
  await eventually(() => !isAlive(old.pid));
  expect(owner()).not.toHaveProperty("successor");
  expect(home.workerPids()).toEqual([owner().pid]);
});

test("a restart brings the new environment of the server or the shell that owns the session", async ({
  home,
  model,
}) => {
  const serve = async (value) => {
    home.env.COLOUR = value;
    const server = await home.serve();
    home.env.COLOUR = "shell";
    return [server, new Client(server.url, server.token, home.dir)];
  };
  const colourIn = async (api, id) => (await api.command(id, "!echo $COLOUR")).text.trim();

  const [first, before] = await serve("red");
  const [byShell, byApi] = [await before.create(), await before.create()];
  for (const id of [byShell, byApi]) expect(await colourIn(before, id)).toBe("red");
  await first.stop();

  const [, api] = await serve("green");
  expect((await home.run(["sessions", "restart", byShell])).code).toBe(0);
  await restart(api, byApi);
  for (const id of [byShell, byApi]) expect(await colourIn(api, id)).toBe("green");

  const reply = held("one");
  model.queue(reply);
  const local = (await home.run(["send", "--new", "-m", "one"])).stdout.trim();
  await home.run(["sessions", "restart", local, "--when-idle"], { env: { COLOUR: "blue" } });
  reply.finish();
  await (await api.events(local)).until("restart.finished");
  expect(await colourIn(api, local)).toBe("blue");
});
