import { once } from "node:events";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import fc from "fast-check";
import { expect } from "vitest";
import { WorkerConnection } from "../../api/worker/connection.ts";
import { held, test } from "../support/fixtures.ts";

const SEED = { seed: 5, numRuns: 600 };
const json = fc.jsonValue({ maxDepth: 2 });
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const mostly = (...values) => fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...values) }, json);
const lines = (message) =>
  fc.oneof(
    { weight: 8, arbitrary: message.map(JSON.stringify) },
    json.map(JSON.stringify),
    fc.string({ unit: "binary" }),
  );

const socketOf = (home, id) =>
  JSON.parse(home.read(join(dirname(home.logPath(id)), "lock"))).socket;

/** Says one line, then a sound order, and returns once that is answered or the worker has hung up. */
async function say(path, line, session) {
  const socket = connect(path).on("error", () => socket.destroy());
  socket.write(
    `${line}\n${JSON.stringify({ op: "order", id: -7, session, order: { type: "wake" } })}\n`,
  );
  const heard = [];
  await new Promise((done) => {
    socket.on("close", done);
    const replies = createInterface(socket).on("error", done);
    replies.on("line", (text) => {
      heard.push(JSON.parse(text));
      if (heard.at(-1).id === -7) done();
    });
  });
  socket.destroy();
  return heard;
}

test("no line on its socket ends a worker, disturbs a turn or damages a log", async ({
  api,
  home,
  model,
}) => {
  const reply = held("undisturbed");
  model.queue(reply);
  const [busy, target] = [await api.create(), await api.create()];
  const events = await api.events(busy);
  const { turn_id } = await api.send(busy, "go");
  await events.until("message.delta");
  const path = socketOf(home, busy);

  const fields = {
    prompt: mostly("hi", "/title x"),
    text: mostly("a note"),
    source: mostly("ci"),
    kind: mostly("note"),
    images: mostly([]),
    output_schema: mostly({}),
    delivery: mostly("queue", "cut"),
    receipt: mostly({ key: "k", request: "r" }),
    by: mostly({ token: "main", scope: "admin", parent: false }),
    setup: mostly({ title: "t" }),
    answer: mostly({ dismiss: true }),
    turn_id: mostly("t_1"),
  };
  const order = fc.record(
    { ...fields, type: mostly("send", "note", "answer", "update", "cancel", "teleport") },
    { requiredKeys: ["type"] },
  );
  const message = fc.record({
    op: mostly("order", "order", "deltas"),
    id: mostly(1),
    session: mostly(target, target, "", ".."),
    order: fc.oneof({ weight: 9, arbitrary: order }, json),
  });
  await fc.assert(
    fc.asyncProperty(lines(message), async (line) => void (await say(path, line, target))),
    SEED,
  );

  reply.finish();
  expect((await api.wait(busy, turn_id)).text).toBe("undisturbed");
  expect([socketOf(home, busy), await api.log(busy, "turn.resumed")]).toEqual([path, []]);
  expect(await home.run(["doctor"])).toMatchObject({ code: 0 });
  expect([
    home.has(join(home.stateDir, "lock")),
    home.has(join(home.stateDir, "sessions/lock")),
  ]).toEqual([false, false]);
  expect(home.read(join(home.stateDir, "logs/worker.log"))).not.toContain("uncaught error");
});

test("a worker skips an op or a field from a newer version, and refuses an order that it does not know", async ({
  api,
  home,
}) => {
  const session = await api.create();
  await api.ask(session, "hi");
  const orders = [{ type: "teleport" }, { type: "note", text: "hi", colour: "red" }];
  const said = [
    { op: "dance" },
    ...orders.map((order, id) => ({ op: "order", id, session, order, more: 1 })),
  ];
  const heard = await say(
    socketOf(home, session),
    said.map((each) => JSON.stringify(each)).join("\n"),
    session,
  );
  const replies = heard.filter(({ op }) => op === "reply").sort((a, b) => a.id - b.id);
  expect(replies).toMatchObject([
    { result: {} },
    { refusal: { code: "unavailable" } },
    { result: {} },
  ]);
});

test("a worker hangs up on a line without end", async ({ api, home }) => {
  const id = await api.create();
  await api.ask(id, "hi");
  const socket = connect(socketOf(home, id)).on("error", () => socket.destroy());
  const piece = Buffer.alloc(1024 * 1024, "x");
  let sent = 0;
  for (socket.resume(); !socket.destroyed && sent < 200; sent++)
    await new Promise((done) => socket.write(piece, done));
  expect(sent).toBeLessThan(100);
  expect((await api.ask(id, "again")).text).toBe("pong");
});

test("no line from a worker throws in its client, or leaves an order waiting", async ({ home }) => {
  const path = join(home.root, "fake.sock");
  const worker = createServer().listen(path);
  const message = some({
    op: mostly("hello", "reply", "appended", "delta"),
    id: mostly(1),
    session: json,
    delta: json,
  });
  await fc.assert(
    fc.asyncProperty(lines(message), async (line) => {
      const link = new WorkerConnection(path, {
        message: (_, heard) => expect(heard.op).toBeTypeOf("string"),
        closed() {},
      });
      const [socket] = await once(worker, "connection");
      const replied = link.order("s", { type: "wake" });
      socket
        .on("error", () => socket.destroy())
        .end(`${line}\n`)
        .resume();
      expect([undefined, "reply"]).toContain((await replied)?.op);
      link.close();
    }),
    SEED,
  );
  worker.close();
});
