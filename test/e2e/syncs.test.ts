// What chi does while a sync is under way, and when one fails.
import { describe, expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { CAN_FAULT_DISK, FaultyDisk } from "../support/faulty-disk.ts";
import { test as base, calls, held } from "../support/fixtures.ts";

const test = base.extend<{ disk: FaultyDisk }>({
  disk: ({ home }, use) => use(new FaultyDisk(home)),
  async api({ home, disk: _disk }, use) {
    const { url, token } = await home.serve();
    await use(new Client(url, token, home.dir));
  },
});

const post = (api, id, prompt) => api.call("POST", `/v1/sessions/${id}/turns`, { prompt });
const prompts = async (api, id) =>
  (await api.log(id, "message.added"))
    .filter(({ message }) => message.role === "user")
    .map(({ message }) => message.text);

/** Starts `work` with syncs held, and returns once this many of them wait. */
async function hold(disk, syncs, work) {
  const before = disk.countSyncs();
  disk.set({ isHeld: true });

  const started = { result: work(), isDone: false };
  Promise.resolve(started.result).then(() => {
    started.isDone = true;
  });
  await eventually(() => disk.countSyncs() >= before + syncs);
  return started;
}

describe.skipIf(!CAN_FAULT_DISK)("syncs", () => {
  test("until its sync, a message is not acknowledged, shown or sent to the model", async ({
    api,
    disk,
    home,
    model,
  }) => {
    const id = await api.create();
    await api.ask(id, "first");
    const stream = await api.events(id);

    const sending = await hold(disk, 1, () => api.ask(id, "zebra"));
    expect(home.read(home.logPath(id))).toContain("zebra");
    expect(await prompts(api, id)).toEqual(["first"]);
    expect((await api.get("/v1/sessions")).items[0].status).toBe("idle");
    expect((await home.run(["sessions", "export", id])).stdout).toMatch(/^(?!.*zebra).*first/s);
    expect(JSON.stringify([stream.events, model.requests])).not.toContain("zebra");
    expect(sending.isDone).toBe(false);

    disk.set({});
    const { status, cursor } = await sending.result;
    expect(status).toBe("answered");
    expect((await api.get("/v1/sessions")).items[0].cursor).toBe(cursor);
  });

  test("a command does not run until its start is on disk", async ({ api, disk, home, model }) => {
    const reply = { ...held(""), ...calls("execute", { command: "echo ran >> ran.txt" }) };
    model.queue(reply, "Done.");
    const id = await api.create();
    const { turn_id } = await api.send(id, "go");
    await eventually(() => model.requests.length === 1);

    await hold(disk, 1, () => reply.finish());
    await eventually(() => home.read(home.logPath(id)).includes("tool.started"));
    await home.run(["sessions", "list"]);
    expect(home.has("ran.txt")).toBe(false);

    disk.set({});
    expect((await api.wait(id, turn_id)).status).toBe("answered");
    expect(home.read("ran.txt")).toBe("ran\n");
  });

  test.for([
    ["a hook", { before_turn: [{ command: "echo ran >> ran.txt" }] }, "hi"],
    ["a person's command", {}, "!echo ran >> ran.txt"],
  ])(
    "%s does not run until its turn is on disk",
    async ([, hooks, prompt], { api, disk, home }) => {
      home.configure({ hooks });
      const id = await api.create();

      const sending = await hold(disk, 1, () => api.ask(id, prompt, { commands: true }));
      await home.run(["sessions", "list"]);
      expect(home.has("ran.txt")).toBe(false);

      disk.set({});
      await sending.result;
      expect(home.read("ran.txt")).toBe("ran\n");
    },
  );

  test("a hook before a step does not run until the last step's results are on disk", async ({
    api,
    disk,
    home,
    model,
  }) => {
    home.configure({ hooks: { before_generation: [{ command: "echo step >> steps.txt" }] } });
    const command = "touch started; until [ -e go ]; do sleep 0.02; done";
    model.queue(calls("execute", { command }), "Done.");
    const id = await api.create();
    const { turn_id } = await api.send(id, "go");
    await eventually(() => home.has("started"));

    await hold(disk, 1, () => home.write("go", ""));
    await home.run(["sessions", "list"]);
    expect(home.read("steps.txt")).toBe("step\n");

    disk.set({});
    expect((await api.wait(id, turn_id)).status).toBe("answered");
    expect(home.read("steps.txt")).toBe("step\nstep\n");
  });

  test("saving a memory syncs nothing on the main thread", async ({ api, disk }) => {
    const before = disk.listBlockingSyncs();

    await api.ok("POST", "/v1/memories", { scope: "system", name: "habits", content: "Be brief." });

    expect(disk.listBlockingSyncs()).toEqual(before);
  });

  test("sessions wait for the disk side by side, and the server answers meanwhile", async ({
    api,
    disk,
  }) => {
    const ids = await Promise.all(Array.from({ length: 12 }, () => api.create()));

    const turns = await hold(disk, 12, () => Promise.all(ids.map((id) => api.ask(id, "hi"))));
    const creations = await hold(disk, 12, () => Promise.all(ids.map(() => api.create())));
    await api.get("/v1/health");
    expect((await api.get("/v1/sessions")).items).toHaveLength(12);

    disk.set({});
    await creations.result;
    expect((await turns.result).map(({ status }) => status)).toEqual(ids.map(() => "answered"));
  });

  test("orders that arrive during a sync share the next, and a plain turn makes two", async ({
    api,
    disk,
    home,
  }) => {
    const id = await api.create();
    await api.ask(id, "first");
    const atFirst = disk.countSyncs();
    await api.ask(id, "second");
    expect(disk.countSyncs() - atFirst).toBe(2);

    const note = (text) => api.ok("POST", `/v1/sessions/${id}/notes`, { text });
    const notes = await hold(disk, 1, () => Promise.all([..."abcde"].map((n) => note(`say-${n}`))));
    await eventually(() => home.read(home.logPath(id)).match(/say-./g)?.length === 5);
    disk.set({});
    await notes.result;
    expect(disk.countSyncs() - atFirst).toBeLessThanOrEqual(4);
  });

  test.for([
    ["EIO", "unavailable"],
    ["ENOSPC", "storage_full"],
  ])(
    "a message whose sync fails with %s leaves nothing",
    async ([error, code], { api, disk, home, model }) => {
      const id = await api.create();
      await api.ask(id, "first");
      const before = home.read(home.logPath(id));

      disk.set({ failPercent: 100, error });
      expect((await post(api, id, "refused")).body.code).toBe(code);
      expect((await api.call("POST", "/v1/sessions", { dir: home.dir })).body.code).toBe(code);
      expect(home.read(home.logPath(id))).toBe(before);

      disk.set({});
      expect((await api.ask(id, "second")).status).toBe("answered");
      expect(await prompts(api, id)).toEqual(["first", "second"]);
      expect(JSON.stringify(model.requests)).not.toContain("refused");
      expect((await api.get("/v1/sessions")).items).toHaveLength(1);
    },
  );

  test("a session whose deletion failed to sync is gone from the list too", async ({
    api,
    disk,
  }) => {
    const id = await api.create();
    expect((await api.get("/v1/sessions")).items).toHaveLength(1);

    disk.set({ failPercent: 100 });
    expect((await api.call("DELETE", `/v1/sessions/${id}`)).status).toBe(503);
    disk.set({});

    expect((await api.get("/v1/sessions")).items).toEqual([]);
  });

  test("a turn whose sync fails goes on by itself, and its command runs once", async ({
    api,
    disk,
    home,
    model,
  }) => {
    const command = "echo ran >> ran.txt; until [ -e go ]; do sleep 0.02; done";
    model.queue(calls("execute", { command }), "Done.");
    const id = await api.create();
    const { turn_id } = await api.send(id, "go");
    await eventually(() => home.has("ran.txt"));

    disk.set({ failPercent: 100 });
    home.write("go", "");
    await eventually(() => disk.countFailures() > 0);
    disk.set({});

    expect((await api.wait(id, turn_id)).text).toBe("Done.");
    expect(home.read("ran.txt")).toBe("ran\n");
    expect((await api.log(id, "tool.finished"))[0].message.tool_status).toBe("unknown");
  });
});

const LONG_OUTPUT = Array.from({ length: 3000 }, (_, n) => `${n} ${"x".repeat(50)}\n`).join("");

test.skipIf(!CAN_FAULT_DISK).for([
  ["an edit", calls("edit", { path: "a.txt", old_text: "old", new_text: "new" })],
  ["a long result", calls("grep", { pattern: "x", path: "long.txt" })],
])("%s waits for the disk off the main thread", async ([, call], { api, disk, home, model }) => {
  home.write("a.txt", "old\n");
  home.write("long.txt", LONG_OUTPUT);
  home.configure({ max_tool_output_chars: 500 });
  model.queue(call, "Done.");

  const id = await api.create();
  const atStart = disk.listBlockingSyncs();
  await api.ask(id, "go");
  expect(await api.log(id, "tool.finished")).toMatchObject([{ message: { tool_status: "ok" } }]);
  expect(disk.listBlockingSyncs()).toEqual(atStart);
});
