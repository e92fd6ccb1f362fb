import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, rmSync, statfsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, killAndWait } from "../support/chi.ts";
import { test as base, calls, held } from "../support/fixtures.ts";

// A mount in a namespace of its own needs no root, and goes away with the process that holds it.
const MOUNT = [
  "-rm",
  "sh",
  "-c",
  'mount -t tmpfs -o size=4m,nr_inodes=400 tmpfs "$0" && echo && exec cat',
];
const canMount = spawnSync("unshare", [...MOUNT, "/tmp"]).status === 0;

const test = base.extend({
  disk: [
    async ({ home, skip }, use) => {
      skip(!canMount, "this machine does not let `unshare -rm` mount a tmpfs");
      const point = join(home.root, "disk");
      // Resolving the link below leads to this side of the mount, and the server resolves its token's path.
      home.write(join(point, "chi/token"), "");
      const holder = spawn("unshare", [...MOUNT, point]);
      await once(holder.stdout, "data");
      const root = `/proc/${holder.pid}/root${point}`;
      mkdirSync(dirname(dirname(home.stateDir)));
      symlinkSync(root, dirname(home.stateDir));
      const filler = join(root, "filler");
      const untilFull = (write) =>
        expect(() => {
          for (let n = 0; ; n++) write(n);
        }).toThrow("ENOSPC");
      await use({
        fill({ inodes = false } = {}) {
          mkdirSync(filler, { recursive: true });
          // A worker that exits, or writes a summary anew, gives a block back.
          do untilFull(() => appendFileSync(join(filler, "bytes"), Buffer.alloc(4096)));
          while (statfsSync(root).bavail > 0);
          if (inodes) untilFull((n) => appendFileSync(join(filler, `${Date.now()}-${n}`), ""));
        },
        getRoom: () => statfsSync(root).bavail * statfsSync(root).bsize,
        free: () => rmSync(filler, { recursive: true }),
      });
      await home.close();
      holder.stdin.end();
    },
    { auto: true },
  ],
  server: ({ home, disk: _mounted }, use) => home.serve().then(use),
});

/** Longer than the room left in a file's last block. */
const long = (word) => `${word} `.repeat(3000);
const refusal = async (answer) => [(await answer).status, (await answer).body.code];
const FULL = [507, "storage_full"];
const prompts = async (api, id) =>
  (await api.get(`/v1/sessions/${id}/turns`)).items.map((t) => t.prompt.slice(0, 4));

test("the readiness check and the doctor report a full disk", async ({ disk, api, home }) => {
  await api.create();
  disk.fill();

  const { status, body } = await api.call("GET", "/v1/ready");
  const doctor = await home.run(["doctor"]);
  expect([status, body.obstacles]).toEqual([503, ["storage_full"]]);
  expect([doctor.code, doctor.stdout]).toEqual([1, expect.stringContaining(body.detail)]);

  disk.free();
  expect(await api.get("/v1/ready")).toEqual({ status: "ready" });
});

test("a full disk refuses writes, serves reads, and works again once there is room", async ({
  disk,
  api,
  home,
}) => {
  const id = await api.create();
  await api.ask(id, "one");
  const send = () =>
    api
      .with({ "idempotency-key": "k" })
      .call("POST", `/v1/sessions/${id}/turns?wait=90`, { prompt: long("two") });
  // Writing the summary anew frees its block for a moment, and one block is room for a session.
  const summary = join(dirname(home.logPath(id)), "summary.json");
  await eventually(() => home.has(summary) && home.read(summary).includes('"status":"answered"'));
  disk.fill();
  const before = home.read(home.logPath(id));

  expect(await refusal(send())).toEqual(FULL);
  expect(
    await refusal(api.call("POST", `/v1/sessions/${id}/notes`, { text: long("note") })),
  ).toEqual(FULL);
  expect(await refusal(api.call("POST", "/v1/sessions", { dir: home.dir, prompt: "hi" }))).toEqual(
    FULL,
  );
  expect(await refusal(api.call("POST", `/v1/sessions/${id}/fork`, {}))).toEqual(FULL);
  expect(home.read(home.logPath(id))).toBe(before);
  expect((await api.get("/v1/sessions")).items.map((session) => session.id)).toEqual([id]);

  disk.free();
  expect((await send()).body.outcome.text).toBe("pong");
  expect(await prompts(api, id)).toEqual(["one", "two "]);
});

test.for([false, true])(
  "so it does for a session that needs a new worker (no inodes: %s)",
  async (inodes, { disk, api, home }) => {
    const id = await api.create();
    await api.ask(id, "one");
    await Promise.all(home.workerPids().map(killAndWait));
    disk.fill({ inodes });

    expect(
      await refusal(api.call("POST", `/v1/sessions/${id}/turns`, { prompt: long("two") })),
    ).toEqual(FULL);
    const local = await home.run(["send", id, "-m", long("two")], { env: { WHO: "another" } });
    expect(local).toMatchObject({ code: 1, stderr: expect.stringContaining("is full") });

    disk.free();
    expect((await api.ask(id, "new")).text).toBe("pong");
    expect(await prompts(api, id)).toEqual(["one", "new"]);
  },
);

test("a turn that the disk fills up under keeps its answer, and orders are refused meanwhile", async ({
  disk,
  api,
  model,
}) => {
  const reply = held(long("answer"));
  model.queue(reply);
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "one");
  const queued = await api.send(id, "two", { delivery: "queue" });
  await events.until("message.delta");
  disk.fill();
  reply.finish();

  expect(await refusal(api.call("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`))).toEqual(
    FULL,
  );
  expect(
    await refusal(api.call("POST", `/v1/sessions/${id}/turns`, { prompt: long("no") })),
  ).toEqual(FULL);
  disk.free();
  expect((await api.wait(id, queued.turn_id)).text).toBe("pong");
  expect(model.requests[1].messages[2].content).toContain(reply.text.trim());
  expect(await api.log(id, "turn.ended")).toHaveLength(2);
});

test.for([false, true])(
  "a session can be deleted on a full disk (no inodes: %s)",
  async (inodes, { disk, api, home }) => {
    const [awake, unused, local] = [await api.create(), await api.create(), await api.create()];
    await api.ask(awake, long("one"));
    await api.get("/v1/sessions");
    for (const id of [unused, awake]) {
      disk.fill({ inodes });
      await api.ok("DELETE", `/v1/sessions/${id}`);
    }
    disk.fill({ inodes });
    expect(await home.run(["sessions", "delete", local])).toMatchObject({ code: 0 });
    expect((await api.get("/v1/sessions")).items).toEqual([]);
  },
);

test("a snapshot that does not fit gives its space back, and the turn goes on", async ({
  disk,
  api,
  home,
  model,
}) => {
  spawnSync("git", ["init", "-q", home.dir]);
  for (let n = 0; n < 6; n++) home.write(`${n}.bin`, randomBytes(1_000_000));
  model.queue(calls("execute", { command: "ls" }), "Listed.");
  const id = await api.create();

  expect((await api.ask(id, "go")).text).toBe("Listed.");
  expect(await api.log(id, "notice")).toContainEqual(
    expect.objectContaining({ code: "snapshot_failed", text: expect.stringContaining("too full") }),
  );
  expect(disk.getRoom()).toBeGreaterThan(3_000_000);
});

test("running sessions can be cancelled, stopped and deleted on a full disk", async ({
  disk,
  api,
  model,
}) => {
  const running = [];
  for (const text of ["word ".repeat(1000), "word ".repeat(1000), long("answer")]) {
    model.queue(held(text));
    const id = await api.create();
    const events = await api.events(id);
    running.push({ id, ...(await api.send(id, "go")) });
    await events.until("message.delta");
    events.close();
  }
  const [canceled, stopped, stuck] = running;
  const cancel = ({ id, turn_id }) =>
    api.call("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);

  disk.fill();
  expect((await cancel(canceled)).status).toBeLessThan(300);
  disk.fill();
  await api.ok("POST", `/v1/sessions/${stopped.id}/stop`);

  // This one's reply is too long for the reserve.
  disk.fill();
  expect(await refusal(cancel(stuck))).toEqual(FULL);
  for (const { id } of [stuck, canceled, stopped]) await api.ok("DELETE", `/v1/sessions/${id}`);
  expect((await api.get("/v1/sessions")).items).toEqual([]);
});
