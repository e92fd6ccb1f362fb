import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { blobPath } from "../../api/store/blobs.ts";
import { createExecuteTool } from "../../api/tools/execute.ts";
import { startCommand } from "../../api/workspace/processes/command.ts";
import { endProcesses } from "../../api/workspace/processes/end-processes.ts";
import { SPOOL_BYTES, TAIL_BYTES } from "../../api/workspace/processes/output-spool.ts";
import { processTable } from "../../api/workspace/processes/process-table.ts";
import { endLeftovers } from "../../api/workspace/processes/running-commands.ts";
import { stall } from "../support/stall.ts";
import { firstLine, isAlive, PATIENTLY, test } from "./workspace.ts";

const execute = createExecuteTool();
const start = (ws, command) =>
  startCommand({ command, cwd: ws.dir, env: ws.env, sessionDir: ws.sessionDir });
const listFiles = (ws) =>
  readdirSync(ws.sessionDir, { recursive: true }).filter((path) => /^(running|tasks)\//.test(path));
const impatient = { config: { execute: { timeout_sec: 0.05 } } };

test.for([
  ["keeps stdout and stderr in order", "echo 1; echo 2 >&2; echo 3", "1\n2\n3\n"],
  ["can open its output by name", "echo 1; echo 2 >/dev/stderr; echo 3 >/dev/stdout", "1\n2\n3\n"],
  ["has its exit code stated", "echo no; exit 3", "no\n[Exit code 3.]"],
  ["has its signal stated", "kill -KILL $$", "[Ended by SIGKILL.]"],
  ["that prints nothing says so", "true", "[No output.]"],
  ["has an empty stdin", "cat; read x; echo $?", "1\n"],
  ["has no terminal", "test -t 0 || test -t 1 || (: </dev/tty) 2>/dev/null || echo none", "none\n"],
  ["runs in bash", "[[ a == a ]] && echo {1..2}", "1 2\n"],
  ["loses colours and NULs", "printf '\\033[31mred\\033[0m\\0\\377'", "red\ufffd\ufffd"],
  ["dies quietly of a closed pipe", "yes | head -1", "y\n"],
  ["may be longer than an argument can", `: ${"x".repeat(300_000)}\necho ran`, "ran\n"],
])("a command %s", async ([, command, text], { ws }) => {
  expect(await ws.call(execute, { command })).toEqual({ text });
  expect(listFiles(ws)).toEqual([]);
});

test.for([2047, 2048, 2049, 5000])("an output of %i bytes is whole", async (size, { ws }) => {
  const command = `printf a; sleep 0.05; head -c ${size - 1} /dev/zero | tr '\\0' b`;

  expect(await ws.call(execute, { command })).toEqual({ text: "a".padEnd(size, "b") });
  expect(listFiles(ws)).toEqual([]);
});

test("a file that is asked for while a command runs has all of its output", async ({ ws }) => {
  const running = start(ws, "echo early; until [ -e go ]; do sleep 0.02; done; echo late");
  await new Promise((printed) => running.onOutput(printed));
  const outputPath = running.keepOutputInFile();
  expect(readFileSync(outputPath, "utf8")).toBe("early\n");

  ws.put("go", "");
  await running.done;

  expect(readFileSync(outputPath, "utf8")).toBe("early\nlate\n");
});

test("of an output whose file cannot be made, the end is shown with the cause", async ({ ws }) => {
  symlinkSync("missing/folder", `${ws.sessionDir}/tasks`);

  const { text } = await ws.call(execute, { command: "seq 1000" });

  expect(text).toMatch(/\n999\n1000\n\[Only the end of the output was kept: E[A-Z]+: /);
});

test("a syntax error is shown", async ({ ws }) => {
  expect((await ws.call(execute, { command: "echo (" })).text).toMatch(
    /syntax error.*\[Exit code 2\.\]$/s,
  );
});

test("a command gets the given folder and environment, and no other", async ({ ws }) => {
  ws.put("a b/f", "");
  const env = { ...ws.env, GIVEN: "yes" };
  const { text } = await ws.call(
    execute,
    { command: 'echo "$PWD $GIVEN [$VITEST]"', cwd: "a b" },
    { env },
  );
  expect(text).toBe(`${ws.path("a b")} yes []\n`);
});

test("a command runs with nothing on its PATH", async ({ ws }) => {
  const { text } = await ws.call(
    execute,
    { command: "echo 1; echo 2 >&2" },
    { env: { PATH: ws.home } },
  );
  expect(text).toBe("1\n2\n");
});

test("what cannot be started is refused, and leaves nothing", async ({ ws }) => {
  ws.put("file", "");
  await expect(ws.call(execute, { command: "ls", cwd: "gone" })).rejects.toThrow("does not exist");
  await expect(ws.call(execute, { command: "ls", cwd: "../gone" })).rejects.toThrow(
    `You work in ${ws.dir}.`,
  );
  await expect(ws.call(execute, { command: "ls", cwd: "file" })).rejects.toThrow("is not a folder");
  await expect(ws.call(execute, { command: "echo \0" })).rejects.toThrow("NUL");
  expect(() => start({ ...ws, dir: ws.path("gone") }, "ls")).toThrow("Could not start a shell");
  expect(listFiles(ws)).toEqual([]);
});

test("a character that arrives byte by byte stays whole", async ({ ws }) => {
  const running = start(
    ws,
    "printf '\\342'; sleep 0.05; printf '\\202'; sleep 0.05; printf '\\254'",
  );
  const heard = [];
  running.onOutput((text) => heard.push(text));
  await running.done;
  expect([heard, running.tail(5), readFileSync(running.keepOutputInFile(), "utf8")]).toEqual([
    ["€"],
    "€",
    "€",
  ]);
});

test("long output is cut for the model and kept whole", async ({ ws }) => {
  const { text, outputId } = await ws.call(execute, { command: "seq 100000; exit 1" });
  expect(text).toMatch(/^1\n2\n.*\n100000\n\[Exit code 1\.\]$/s);
  expect(text.length).toBeLessThanOrEqual(10_000);
  expect(text).toContain(blobPath(ws.sessionDir, outputId));
  expect(readFileSync(blobPath(ws.sessionDir, outputId), "utf8")).toBe(ws.sh("seq 100000"));
});

test("a flood keeps its start and its end, within the cap", async ({ ws }) => {
  const { text, outputId } = await ws.call(execute, {
    command: "echo start; yes | head -c 60000000; echo end",
  });
  expect(text).toMatch(/^start\n.*The first \d+ bytes.*end\n$/s);
  const kept = readFileSync(blobPath(ws.sessionDir, outputId), "latin1");
  expect(kept.slice(SPOOL_BYTES, -TAIL_BYTES)).toBe(
    `\n[${60_000_010 - SPOOL_BYTES - TAIL_BYTES} bytes were not kept]\n`,
  );
});

test("output is whole even when the worker is too busy to read it", async ({ ws }) => {
  const running = start(ws, "sleep 600 & echo go; seq 10000");
  const busy = setInterval(() => stall(120), 1);
  await running.done.finally(() => clearInterval(busy));
  expect(running.tail(2)).toBe("9999\n10000");
});

test("a child left in the background does not hold up the result, may go on printing, and ends with the session", async ({
  ws,
}) => {
  const server =
    "(until [ -e ask ]; do sleep 0.02; done; seq 50000 && touch served; exec sleep 600) & echo $!";
  const { text } = await ws.call(execute, { command: server });
  expect(text).toMatch(/^\d+\n\[Processes are still running/);
  await ws.call(execute, { command: "touch ask; until [ -e served ]; do sleep 0.02; done" });
  expect(await isAlive(Number.parseInt(text, 10))).toBe(true);
  expect(await endLeftovers(ws.sessionDir)).toBe(1);
  expect(await isAlive(Number.parseInt(text, 10))).toBe(false);
});

test.for([
  ["a pipeline", "sh -c 'echo $$; exec sleep 600' | cat"],
  ["a child that ignores TERM", "sh -c 'trap \"\" TERM; echo $$; exec sleep 600' & wait"],
  ...(process.platform === "linux"
    ? [["a child in its own group", "set -m; sleep 600 & echo $!; wait"]]
    : []),
])("stop ends %s", async ([, command], { ws }) => {
  const running = start(ws, command);
  const child = await firstLine(running);
  expect(await isAlive(child)).toBe(true);
  await Promise.all([running.stop(), running.stop()]);
  expect([await isAlive(child), await isAlive(running.pid)]).toEqual([false, false]);
  expect(readdirSync(`${ws.sessionDir}/running`)).toEqual([]);
});

test("stop lets a command clean up first", async ({ ws }) => {
  const running = start(
    ws,
    "trap 'echo cleaned; exit 7' TERM; echo ready; while :; do sleep 0.05; done",
  );
  await firstLine(running);
  await running.stop();
  expect([(await running.done).exitCode, running.tail(1)]).toEqual([7, "cleaned"]);
});

test("a command has its time to clean up, however long it took to find its processes", async ({
  ws,
}) => {
  const running = start(
    ws,
    "trap 'until [ -e go ]; do :; done; exit 7' TERM; echo ready; while :; do sleep 0.05; done",
  );
  await firstLine(running);
  onTestFinished(() => vi.restoreAllMocks());
  const { list } = processTable;
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  const listAfter = (step) => () => {
    step();
    return list();
  };
  vi.spyOn(processTable, "list")
    .mockImplementationOnce(listAfter(() => clock.mockReturnValue(60_000)))
    .mockImplementationOnce(listAfter(() => ws.put("go", "")));
  await endProcesses(running.pid);
  expect(await running.done).toMatchObject({ exitCode: 7 });
});

test("stop works straight after the start", async ({ ws }) => {
  const running = start(ws, "sleep 600");
  await running.stop();
  expect(await running.done).toMatchObject({ exitCode: null, leftRunning: 0 });
});

test("a cancel ends the command and keeps its output", async ({ ws }) => {
  const cancel = new AbortController();
  const result = ws.call(
    execute,
    { command: "echo partial; touch up; sleep 600 | cat" },
    { signal: cancel.signal },
  );
  await expect.poll(() => existsSync(ws.path("up")), PATIENTLY).toBe(true);
  cancel.abort();
  expect(await result).toEqual({ text: "partial\n[Canceled.]", error: true });
  await ws.call(execute, { command: "touch late" }, { signal: cancel.signal });
  expect(existsSync(ws.path("late"))).toBe(false);
});

test("a timeout kills, with nobody to take over or when so configured", async ({ ws }) => {
  const killed = { error: true, text: expect.stringContaining("Killed after 0.05 s") };
  expect(await ws.call(execute, { command: "sleep 600" }, impatient)).toEqual(killed);
  const config = { execute: { timeout_sec: 0.05, on_timeout: "kill" } };
  expect(
    await ws.call(
      createExecuteTool(() => "taken"),
      { command: "sleep 600" },
      { config },
    ),
  ).toEqual(killed);
});

test("a timeout too long for a timer is not taken as none", async ({ ws }) => {
  const config = { execute: { timeout_sec: 1e9 } };
  expect(await ws.call(execute, { command: "sleep 0.1; echo ok" }, { config })).toEqual({
    text: "ok\n",
  });
});

test("a command handed off goes on, even past a cancel of its turn", async ({ ws }) => {
  let taken;
  const tool = createExecuteTool((running, args) => {
    taken = running;
    return `task in ${args.cwd}`;
  });
  const cancel = new AbortController();
  const command = "until [ -e go ]; do sleep 0.02; done; echo finished";
  expect(await ws.call(tool, { command }, { ...impatient, signal: cancel.signal })).toEqual({
    text: `task in ${ws.dir}`,
  });
  cancel.abort();
  ws.put("go", "");
  expect(await taken.done).toMatchObject({ exitCode: 0 });
  expect(readFileSync(taken.keepOutputInFile(), "utf8")).toBe("finished\n");
});

test("a command that cannot be handed off is ended", async ({ ws }) => {
  let pid;
  const tool = createExecuteTool((running) => {
    pid = running.pid;
    throw new Error("too many tasks");
  });
  expect((await ws.call(tool, { command: "sleep 600" }, impatient)).text).toContain(
    "too many tasks",
  );
  expect(await isAlive(pid)).toBe(false);
});

test("a message for the turn hands off a slow command, but not a quick one", async ({ ws }) => {
  const tool = createExecuteTool(() => "taken");
  const options = { steered: AbortSignal.abort(), config: { execute: { timeout_sec: 600 } } };
  expect((await ws.call(tool, { command: "echo quick" }, options)).text).toBe("quick\n");
  expect((await ws.call(tool, { command: "sleep 600" }, options)).text).toBe("taken");
});

test("a call's own timeout replaces the config's, in both directions", async ({ ws }) => {
  const short = await ws.call(execute, { command: "sleep 600", timeout: 0.05 });
  const long = await ws.call(execute, { command: "sleep 0.2; echo ok", timeout: 600 }, impatient);

  expect([short.text, long.text]).toEqual([expect.stringContaining("after 0.05 s"), "ok\n"]);
});

test("progress bars leave the lines that a terminal shows", async ({ ws }) => {
  const bar = (name) =>
    Array.from({ length: 1500 }, (_, at) => `\r${name} [${"#".repeat(60)}] ${at + 1}/1500`).join(
      "",
    );
  ws.put("output", `${bar("get")}\nwarning: disk is slow\n${bar("put")}\n`);

  expect((await ws.call(execute, { command: "cat output" })).text).toMatch(
    /^get \[#+\] 1500\/1500\nwarning: disk is slow\nput \[#+\] 1500\/1500\n$/,
  );
});
