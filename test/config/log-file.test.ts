import { execFile } from "node:child_process";
import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { tryLock } from "fs-native-extensions";
import { expect, test } from "vitest";
import { openLog } from "../../api/config/log-file.ts";
import { script, tempFolder } from "./home.ts";

const linesOf = (path) =>
  readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test("writes private JSON lines at or above its level, without secrets", () => {
  const state = tempFolder();
  const log = openLog({ state }, "server", "info");
  log.debug({}, "quiet");
  const req = {
    url: "/v1?token=SECRET12345",
    headers: { Authorization: 'Basic "SECRET\\', "x-api-key": "SECRET" },
  };
  log.warn(
    { token: "SECRET", req, input_tokens: 3, error: new Error("sent Bearer SECRET12345") },
    "refused",
  );
  const path = join(state, "logs/server.log");
  expect(readFileSync(path, "utf8")).not.toContain("SECRET");
  expect(linesOf(path)).toMatchObject([
    {
      level: "warn",
      msg: "refused",
      token: "[redacted]",
      input_tokens: 3,
      error: { message: "sent Bearer [redacted]" },
    },
  ]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("keeps three older files", () => {
  const state = tempFolder();
  const log = openLog({ state }, "a", "info");
  for (let n = 0; n < 260; n++) log.info({ n, pad: "x".repeat(100_000) }, "line");
  expect(readdirSync(join(state, "logs")).sort()).toEqual([
    "a.log",
    "a.log.1",
    "a.log.2",
    "a.log.3",
  ]);
  expect(linesOf(join(state, "logs/a.log")).at(-1).n).toBe(259);
  for (const age of [1, 2, 3]) expect(linesOf(join(state, `logs/a.log.${age}`))).toHaveLength(50);
});

test("processes that share a file lose no line as it rotates", async () => {
  const state = tempFolder();
  const writer = script(`import { openLog } from "./api/config/log-file.ts";
    const log = openLog({ state: process.argv[2] }, "worker", "info");
    for (let n = 0; n < 4000; n++) log.info({ n, pad: "x".repeat(1000) }, "line");`);
  await Promise.all([1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, [writer, state])));
  const files = readdirSync(join(state, "logs")).map((name) => join(state, "logs", name));
  const lines = files.flatMap(linesOf);
  expect(lines).toHaveLength(16_000);
  expect(new Set(lines.map(({ pid, n }) => `${pid} ${n}`)).size).toBe(16_000);
  // Each was moved when full, and by one process alone. How far past full depends on when that process ran.
  const older = files.filter((file) => !file.endsWith(".log"));
  expect(older).not.toHaveLength(0);
  for (const file of older) expect(statSync(file).size).toBeGreaterThanOrEqual(5_000_000);
});

test("a process that stalls while it rotates holds up no other, and the next one rotates", () => {
  const state = tempFolder();
  const path = join(state, "logs/a.log");
  const log = openLog({ state }, "a", "info");
  log.info({}, "first");
  const stalled = openSync(path, "a");
  expect(tryLock(stalled)).toBe(true);
  for (let n = 0; n < 60; n++) log.info({ pad: "x".repeat(100_000) }, "line");
  expect(linesOf(path)).toHaveLength(61);
  closeSync(stalled);
  log.info({}, "last");
  expect(linesOf(`${path}.1`)).toHaveLength(61);
  expect(linesOf(path)).toMatchObject([{ msg: "last" }]);
});

test.runIf(process.platform === "linux")(
  "goes on through a full disk, then says how much it lost",
  () => {
    const state = tempFolder();
    const path = join(state, "logs/a.log");
    mkdirSync(join(state, "logs"));
    symlinkSync("/dev/full", path);
    const log = openLog({ state }, "a", "info");
    log.info({}, "lost");
    log.info({}, "lost");
    rmSync(path);
    log.info({}, "kept");
    expect(linesOf(path)).toMatchObject([{ level: "warn", lines: 2 }, { msg: "kept" }]);
  },
);
