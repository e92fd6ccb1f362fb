import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { LogWriter } from "../../api/store/log-writer.ts";
import { findCheckedSize, restoreView, savedStatePath } from "../../api/store/saved-state.ts";
import { logPath, SessionView } from "../../api/store/session-view.ts";
import { Store } from "../../api/store/store.ts";
import { storeSession } from "../bench/stored-sessions.ts";
import { test } from "../support/fixtures.ts";

const LONG = 5200;

/** A long session that has been read once, and so has a saved state. */
async function savedSession(home) {
  const id = await storeSession(home, LONG);
  const { dir, state } = new Store(home.stateDir).view(id);
  return { id, dir, cursor: state.cursor };
}

async function addNotices(dir, count, { checkedSize = 0 } = {}) {
  const writer = new LogWriter(logPath(dir), { onSynced() {}, onLost() {} });
  writer.checkedSize = checkedSize;
  writer.catchUp(() => {});
  writer.append(Array(count).fill({ type: "notice", code: "test", level: "info", text: "é€" }));
  await writer.close();
}

function edit(path, change) {
  writeFileSync(path, change(readFileSync(path)));
}

test("a reader goes on from the saved state, and ends where a whole read does", async ({
  home,
}) => {
  const { id, dir, cursor } = await savedSession(home);
  await addNotices(dir, 3);

  const restored = restoreView(id, dir);
  expect(restored.state.cursor).toBe(cursor);

  const whole = new SessionView(id, dir).refresh();
  expect(restored.refresh().state).toEqual(whole.state);
  expect([...restored.log.events(0)]).toEqual([...whole.log.events(0)]);
  expect(restored.state.turnsById.get(restored.state.turns[0].id)).toBe(restored.state.turns[0]);
});

test("the state is saved only once a log is long, and again when it has grown", async ({
  home,
}) => {
  const store = new Store(home.stateDir);
  const id = await storeSession(home, 100);
  const { dir } = store.view(id);
  expect(existsSync(savedStatePath(dir))).toBe(false);

  const savedCursors = [];
  for (const count of [LONG, 10, LONG]) {
    await addNotices(dir, count);
    store.view(id);
    savedCursors.push(restoreView(id, dir).state.cursor);
  }

  const [first] = savedCursors;
  expect(first).toBeGreaterThan(LONG);
  expect(savedCursors).toEqual([first, first, first + 10 + LONG]);
});

test("damage to the part of a log that was saved is still found", async ({ home }) => {
  const { id, dir } = await savedSession(home);
  edit(logPath(dir), (bytes) => String(bytes).replace("quick", "quack"));

  expect(() => new Store(home.stateDir).view(id)).toThrow("line 3, is damaged");
});

test("damage that comes between reading a line and saving the state is found", async ({ home }) => {
  const store = new Store(home.stateDir);
  const id = await storeSession(home, 100);
  const { dir } = store.view(id);
  edit(logPath(dir), (bytes) => String(bytes).replace("quick", "quack"));

  await addNotices(dir, LONG, { checkedSize: Infinity });
  store.view(id);

  expect([existsSync(savedStatePath(dir)), findCheckedSize(id, dir)]).toEqual([true, 0]);
  expect(() => new Store(home.stateDir).view(id)).toThrow("line 3, is damaged");
});

test("a worker checks each line again once the log differs from the saved part", async ({
  home,
}) => {
  const { id, dir } = await savedSession(home);
  const savedSize = statSync(logPath(dir)).size;
  await addNotices(dir, 3);
  expect(findCheckedSize(id, dir)).toBe(savedSize);

  edit(logPath(dir), (bytes) => String(bytes).replace("quick", "quack"));
  expect(findCheckedSize(id, dir)).toBe(0);
});

test("damage just after the part that is known to be whole is found", async ({ home }) => {
  const { id, dir, cursor } = await savedSession(home);
  await addNotices(dir, 3);
  edit(logPath(dir), (bytes) => String(bytes).replace("é€", "è€"));

  const view = new SessionView(id, dir);
  view.log.checkedSize = findCheckedSize(id, dir);
  expect(() => view.refresh()).toThrow(`line ${cursor + 1}, is damaged`);
});

test("an older copy of the log is read as it is", async ({ home }) => {
  const { id, dir } = await savedSession(home);
  edit(logPath(dir), (bytes) => `${String(bytes).split("\n").slice(0, 5).join("\n")}\n`);

  const { state } = new Store(home.stateDir).view(id);
  expect([state.cursor, state.turns.length]).toEqual([5, 1]);
});

test.for([
  ["empty", () => ""],
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["changed in one bit", (bytes) => bytes.with(-1000, bytes.at(-1000) ^ 1)],
  ["text", () => '{"logSize": 1e99}'],
])("a saved state that is %s is passed over, and made again", async ([, change], { home }) => {
  const { id, dir, cursor } = await savedSession(home);
  edit(savedStatePath(dir), change);

  expect(restoreView(id, dir).state.cursor).toBe(0);
  expect(new Store(home.stateDir).view(id).state.cursor).toBe(cursor);
  expect(restoreView(id, dir).state.cursor).toBe(cursor);
});

test("a copy of a session's folder does not get the original's id", async ({ home }) => {
  const { dir } = await savedSession(home);
  const store = new Store(home.stateDir);
  const copyId = randomUUID();
  cpSync(dir, store.sessionDir(copyId), { recursive: true });

  expect(store.view(copyId).state.id).toBe(copyId);
});

test("a session is read even though its state cannot be saved", async ({ home }) => {
  const store = new Store(home.stateDir);
  const id = await storeSession(home, LONG);
  mkdirSync(savedStatePath(store.sessionDir(id)));

  expect(store.view(id).state.cursor).toBeGreaterThan(LONG - 5);
});

test("the built chi replaces another build's saved state, and goes on from its own", async ({
  home,
}) => {
  const { id, dir } = await savedSession(home);
  const readSaved = () => readFileSync(savedStatePath(dir), "base64");
  const send = async () => (await home.run(["send", id, "-m", "hi", "--wait"])).stdout;
  const ofSource = readSaved();

  expect(await send()).toBe("pong\n");
  const ofBuild = readSaved();
  expect(await send()).toBe("pong\n");

  expect([ofBuild === ofSource, readSaved() === ofBuild]).toEqual([false, true]);
});
