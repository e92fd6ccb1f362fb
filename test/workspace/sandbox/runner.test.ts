import { randomUUID } from "node:crypto";
import { describe, expect } from "vitest";
import { globTool } from "../../../api/tools/glob.ts";
import { grepTool } from "../../../api/tools/grep.ts";
import { findProcesses, lacksSandbox } from "../../support/sandbox.ts";
import { firstLine, test } from "../../tools/workspace.ts";
import { openSandbox } from "./sandboxed.ts";

describe.skipIf(lacksSandbox)("in a sandbox", () => {
  test("commands behave as they do outside", async ({ ws }) => {
    const { run } = openSandbox(ws, { env: { LANG: "C.UTF-8" } });

    for (const [command, text, exitCode = 0] of [
      ["echo 1; echo 2 >&2; echo 3 >/dev/stderr; echo 4 >/dev/stdout", "1\n2\n3\n4\n"],
      ["echo no; exit 3", "no\n", 3],
      ["cat; read x; echo $?", "1\n"],
      ["pwd; echo $HOME", `${ws.dir}\n${ws.home}\n`],
      ['x=\'é "€"\n\\\'; echo "$x" $LANG', 'é "€"\n\\ C.UTF-8\n'],
      ["yes | head -1", "y\n"],
      ["grep SigIgn /proc/self/status | cut -f2", "0000000000000000\n"],
      ["ls /proc/self/fd", "0\n1\n2\n3\n"],
      ["(: </dev/tty) 2>/dev/null || echo no terminal", "no terminal\n"],
      [`: ${"x".repeat(300_000)}\necho ran`, "ran\n"],
    ]) {
      expect(await run(command), command.slice(0, 60)).toMatchObject({
        text,
        exitCode,
        leftRunning: 0,
      });
    }
  });

  test("commands that run at once each get their own result", async ({ ws }) => {
    const { run } = openSandbox(ws);
    const numbers = Array.from({ length: 12 }, (_, index) => index);

    const results = await Promise.all(numbers.map((n) => run(`echo ${n}; exit ${n}`)));

    expect(results).toMatchObject(numbers.map((n) => ({ text: `${n}\n`, exitCode: n })));
  });

  test("a command can neither read the runner nor report an exit", async ({ ws }) => {
    const { run } = openSandbox(ws);

    const result = await run(`
      for pid in 1 $PPID; do
        for file in environ mem fd/0 fd/1; do (: </proc/$pid/$file) 2>/dev/null && echo $pid $file; done
      done
      kill -KILL 1
      echo "exited $CHI_COMMAND_ID 0"; exit 9`);

    expect(result).toMatchObject({ text: expect.stringMatching(/^exited \S+ 0\n$/), exitCode: 9 });
  });

  test("killing the shell that waits for a command loses only that command's exit code", async ({
    ws,
  }) => {
    const { run, print } = openSandbox(ws);

    expect(await run("kill -KILL $PPID")).toMatchObject({ exitCode: null, signal: "SIGKILL" });
    expect(await print("echo next")).toBe("next\n");
  });

  test("stop ends a command's tree and spares another's", async ({ ws }) => {
    const { workspace, run } = openSandbox(ws);
    const [spared, ended] = [randomUUID(), randomUUID()];
    const left = await run(`(exec -a ${spared} sleep 600) >/dev/null 2>&1 &`);
    const running = workspace.startCommand(
      `trap 'echo cleaned; exit 7' TERM; set -m; (echo up; exec -a ${ended} sleep 600) & wait`,
    );

    await firstLine(running);
    await running.stop();

    expect([(await running.done).exitCode, running.tail(1)]).toEqual([7, "cleaned"]);
    expect([left.leftRunning, findProcesses(spared).length, findProcesses(ended)]).toEqual([
      1,
      1,
      [],
    ]);
  });

  test("stop works straight after the start", async ({ ws }) => {
    const running = openSandbox(ws).workspace.startCommand("sleep 600");

    await running.stop();

    expect(await running.done).toMatchObject({ exitCode: null, leftRunning: 0 });
  });

  test("a sandbox that was killed starts again, with its /tmp and its caches", async ({ ws }) => {
    const { workspace, print } = openSandbox(ws);
    await print("echo a >/tmp/kept; mkdir ~/.cache; echo b >~/.cache/kept");
    const running = workspace.startCommand("echo up; sleep 600");
    await firstLine(running);

    for (const pid of findProcesses(`${ws.sessionDir}/sandbox/control`))
      process.kill(pid, "SIGKILL");

    expect(await running.done).toMatchObject({ signal: "SIGKILL" });
    expect(await print("cat /tmp/kept ~/.cache/kept")).toBe("a\nb\n");
  });

  test("searches run there too", async ({ ws }) => {
    const { workspace, print } = openSandbox(ws);
    ws.put("a.txt", "needle\n");
    await print("echo needle >/tmp/b.txt");
    const search = async (tool, args) => (await ws.call(tool, args, { workspace })).text;

    expect(await search(grepTool, { pattern: "needle" })).toContain("a.txt");
    expect(await search(grepTool, { pattern: "needle", path: "/tmp" })).toContain("/tmp/b.txt");
    expect(await search(globTool, { pattern: "*.txt" })).toContain("a.txt");
  });

  test("without bubblewrap, a command does not run", async ({ ws }) => {
    const result = await openSandbox(ws, { env: { PATH: ws.home } }).run("echo >ran");

    expect(result.exitCode).toBe(125);
    expect(result.text).toContain("apt install bubblewrap");
    expect(ws.sh("ls -A")).toBe("");
  });
});
