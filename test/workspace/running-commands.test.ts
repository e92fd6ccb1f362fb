import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { startCommand } from "../../api/workspace/processes/command.ts";
import { processTable, psTable } from "../../api/workspace/processes/process-table.ts";
import { endLeftovers } from "../../api/workspace/processes/running-commands.ts";
import { firstLine, isAlive, PATIENTLY, test } from "../tools/workspace.ts";

/** Starts a command in a process that then kills itself, and returns the numbers that it printed. */
async function dieAfter(ws, command, moment) {
  const script = ws.script(`
    import { writeSync } from "node:fs";
    import { startCommand } from "./api/workspace/processes/command.ts";
    const running = startCommand(${JSON.stringify({ command, cwd: ws.dir, env: ws.env, sessionDir: ws.sessionDir })});
    const die = (text = "") => { writeSync(1, running.pid + " " + text); process.kill(process.pid, "SIGKILL"); };
    ${moment}`);
  const worker = spawn(process.execPath, [script], { stdio: ["ignore", "pipe", "inherit"] });
  const [[printed]] = await Promise.all([once(worker.stdout, "data"), once(worker, "exit")]);
  return String(printed).trim().split(" ").map(Number);
}

test("a session that ran nothing has no leftovers", async ({ ws }) => {
  expect(await endLeftovers(ws.sessionDir)).toBe(0);
  expect(readdirSync(ws.sessionDir)).toEqual([]);
});

test("a dead worker's command is ended, once", async ({ ws }) => {
  const [shell, child] = await dieAfter(ws, "sleep 600 & echo $!; wait", "running.onOutput(die)");
  expect([await isAlive(shell), await isAlive(child)]).toEqual([true, true]);
  expect(await endLeftovers(ws.sessionDir)).toBe(1);
  expect([await isAlive(shell), await isAlive(child)]).toEqual([false, false]);
  expect(await endLeftovers(ws.sessionDir)).toBe(0);
  expect(readdirSync(`${ws.sessionDir}/running`)).toEqual([]);
});

test("a worker killed just after the spawn has run nothing", async ({ ws }) => {
  const [shell] = await dieAfter(ws, "touch ran; sleep 600", "die()");
  await expect.poll(() => isAlive(shell), PATIENTLY).toBe(false);
  expect(existsSync(ws.path("ran"))).toBe(false);
});

test("a child is found when its shell exited after the worker died", async ({ ws }) => {
  const command = "sleep 600 & echo $!; until [ -e go ]; do sleep 0.02; done";
  const [shell, child] = await dieAfter(ws, command, "running.onOutput(die)");
  ws.put("go", "");
  await expect.poll(() => isAlive(shell), PATIENTLY).toBe(false);
  expect(await endLeftovers(ws.sessionDir)).toBe(1);
  expect(await isAlive(child)).toBe(false);
});

test("a background child that cleared its environment is found", async ({ ws }) => {
  const command = "env -i sleep 600 >/dev/null 2>&1 & echo $!";
  const running = startCommand({ command, cwd: ws.dir, env: ws.env, sessionDir: ws.sessionDir });
  const [child, exit] = await Promise.all([firstLine(running), running.done]);
  expect([exit.leftRunning, await endLeftovers(ws.sessionDir), await isAlive(child)]).toEqual([
    1,
    1,
    false,
  ]);
});

test("a process that only has a recorded pid is left alone", async ({ ws }) => {
  const stranger = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
  try {
    const { birth } = await processTable.find(stranger.pid);
    for (const content of [
      `${stranger.pid} ${birth}0`,
      `${stranger.pid} another-boot${birth}`,
      "",
    ]) {
      ws.put(`../session/running/${stranger.pid}.${randomUUID()}`, content);
    }
    expect(await endLeftovers(ws.sessionDir)).toBe(0);
    expect(await isAlive(stranger.pid)).toBe(true);
  } finally {
    stranger.kill();
  }
});

test("ps, for systems with no /proc, tells a process's group, birth and environment", async () => {
  const child = spawn("sleep", ["600"], {
    detached: true,
    stdio: "ignore",
    env: { PATH: process.env.PATH, MARK: "x" },
  });
  try {
    const found = await psTable.find(child.pid);
    expect(found).toEqual({
      pid: child.pid,
      group: child.pid,
      leader: child.pid,
      birth: expect.stringMatching(/\d{4}$/),
    });
    expect(await psTable.list()).toContainEqual(found);
    expect(await psTable.environment(child.pid)).toContain("MARK=x");
  } finally {
    child.kill();
  }
  await once(child, "exit");
  expect(await psTable.find(child.pid)).toBeUndefined();
});

async function run(ws, command, { cwd = ws.dir, env = {} } = {}) {
  const running = startCommand({
    command,
    cwd,
    env: { ...ws.env, ...env },
    sessionDir: ws.sessionDir,
  });
  await running.done;
  return running.tail(10);
}

test("a shell that was started ahead keeps nothing of the command before", async ({ ws }) => {
  const show = 'echo "[$FIRST] [$BOTH] [$OLDPWD] $PWD"; printenv odd-name';
  ws.put("it's here/file", "");
  const cwd = ws.path("it's here");

  for (let round = 0; round < 3; round++) {
    await run(ws, "true", { env: { FIRST: "secret", BOTH: "1" } });
    const env = { BOTH: "a 'b' \\ $c" };
    expect(await run(ws, show, { cwd, env })).toBe(`[] [a 'b' \\ $c] [] ${cwd}`);

    await run(ws, "true", { env: { "odd-name": "1" } });
    expect(await run(ws, show)).toBe(`[] [] [] ${ws.dir}`);
  }
});

test.runIf(process.platform === "linux")(
  "a command runs after the shell that waited for it was killed",
  async ({ ws }) => {
    const listShells = async () => {
      const children = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ");
      return children.filter(
        (pid) => pid && readFileSync(`/proc/${pid}/cmdline`, "utf8") === "/bin/sh\0-s\0",
      );
    };
    await run(ws, "sleep 0.1");
    await expect.poll(listShells, PATIENTLY).toHaveLength(1);

    const [waiting] = await listShells();
    process.kill(Number(waiting), "SIGKILL");
    await expect.poll(() => existsSync(`/proc/${waiting}`), PATIENTLY).toBe(false);

    expect(await run(ws, "echo ran")).toBe("ran");
  },
);
