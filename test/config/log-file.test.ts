import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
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
  const req = { url: "/v1?token=SECRET12345", headers: { Authorization: 'Basic "SECRET\\', "x-api-key": "SECRET" } };
  log.warn({ token: "SECRET", req, input_tokens: 3, error: new Error("sent Bearer SECRET12345") }, "refused");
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
  expect(readdirSync(join(state, "logs")).sort()).toEqual(["a.log", "a.log.1", "a.log.2", "a.log.3"]);
  expect(linesOf(join(state, "logs/a.log")).at(-1).n).toBe(259);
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
  for (const file of files) expect(statSync(file).size).toBeLessThan(5_500_000);
});

test.runIf(process.platform === "linux")("goes on through a full disk, then says how much it lost", () => {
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
});
