// Mixes this build with release 0.1.0, as an upgrade does: its store, its command line, its workers.
import { describe, expect } from "vitest";
import { Home, killAndWait } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, test } from "../support/fixtures.ts";
import { commitAll, git } from "../support/folders.ts";
import { RELEASE, withRelease } from "../support/release.ts";
import { extendsRequest } from "../support/wire-checks.ts";

const FIX = [
  calls("edit", { path: "greet.sh", old_text: "helo", new_text: "hello" }),
  calls("execute", { command: "sh greet.sh | grep hello" }),
  "Fixed.",
];

function createRepository(home) {
  home.write("greet.sh", "echo helo\n");
  git(home.dir, "init", "-q");
  commitAll(home.dir);
}

async function run(home, args, options) {
  const { code, stdout, stderr } = await home.run(args, options);
  expect(code, stderr).toBe(0);
  return stdout;
}

async function runJson(home, args) {
  return JSON.parse(await run(home, [...args, "--format", "json"]));
}

describe.skipIf(!RELEASE)("with release 0.1.0", () => {
  test("it skips checksums, and what it adds to a log or forks from it is whole", async ({
    api,
    home,
  }) => {
    const id = await api.create();
    await api.ask(id, "Hello");
    await api.ok("POST", `/v1/sessions/${id}/stop`);
    const events = await api.log(id);
    await Promise.all(home.workerPids().map(killAndWait));

    const forkId = await withRelease(home, async () => {
      const { url, token } = await home.serve();
      const headers = { authorization: `Bearer ${token}` };
      const call = async (method, path) =>
        (await fetch(`${url}/v1/sessions/${id}/${path}`, { method, headers })).json();

      expect((await call("GET", "log")).items).toEqual(events);
      await run(home, ["send", id, "-m", "Again", "--wait"]);
      await call("POST", "stop");
      await run(home, ["doctor"]);
      return (await call("POST", "fork")).id;
    });
    await Promise.all(home.workerPids().map(killAndWait));

    for (const each of [id, forkId]) expect((await api.ask(each, "More")).status).toBe("answered");
    expect(home.read(home.logPath(id))).toMatch(/\}[ \t]{32}\n.*\}\n.*\}[ \t]{32}\n/s);
    expect((await runJson(home, ["doctor"])).findings).toEqual([]);
  });

  test("its store opens, and a session diffs, rolls back and goes on", async ({ home, model }) => {
    createRepository(home);
    model.queue(...FIX);
    const [first, token] = await withRelease(home, async () => [
      await runJson(home, ["send", "--new", "-m", "Fix the typo", "--wait"]),
      await run(home, ["token", "create", "ci", "--scope", "send"]),
    ]);
    await Promise.all(home.workerPids().map(killAndWait));

    const server = await home.serve();
    const api = new Client(server.url, token.trim(), home.dir);
    expect((await runJson(home, ["doctor"])).findings).toEqual([]);
    expect(await run(home, ["sessions", "diff", first.session_id])).toContain("+echo hello");

    await run(home, ["send", first.session_id, "-m", "/rollback", "--wait"]);
    expect(home.read("greet.sh")).toBe("echo helo\n");
    expect((await api.ask(first.session_id, "Go on")).status).toBe("answered");
  });

  test("its command line drives this server", async ({ home, model, server }) => {
    createRepository(home);
    const laptop = new Home();
    laptop.bin = RELEASE;
    const box = (...args) => ["--remote", "box", ...args];

    try {
      const input = server.token;
      await run(laptop, ["remote", "add", "box", server.url, "--token-stdin"], { input });

      model.queue(...FIX);
      const send = ["send", "--new", "--dir", home.dir, "-m", "Fix the typo", "--wait"];
      const { session_id: id, text } = await runJson(laptop, box(...send));
      expect([text, home.read("greet.sh")]).toEqual(["Fixed.", "echo hello\n"]);
      expect(await run(laptop, box("sessions", "diff", id))).toContain("+echo hello");
      expect(await run(laptop, box("sessions", "export", id))).toContain("Fix the typo");

      model.queue(calls("execute", { command: "git push" }), "Not pushed.");
      const asked = await laptop.run(
        box("send", id, "-m", "Push it", "--wait", "--format", "json"),
      );
      expect(asked.code).toBe(3);
      const deny = ["--question", JSON.parse(asked.stdout).question.id, "--label", "Deny"];
      expect(await run(laptop, box("answer", id, ...deny))).toBe("Not pushed.\n");

      await run(laptop, box("sessions", "stop", id));
      await run(laptop, box("sessions", "delete", id));
      expect(await run(laptop, box("sessions", "list", "--format", "tsv"))).not.toContain(id);
    } finally {
      await laptop.close();
    }
  });

  test("this server drives its worker, then takes the session over", async ({
    home,
    model,
    api,
  }) => {
    const { session_id: id } = await withRelease(home, () =>
      runJson(home, ["send", "--new", "-m", "Hello", "--wait"]),
    );
    const oldWorker = (await api.session(id)).worker.pid;

    model.queue(calls("task_create", { command: "sleep 600" }), "Started.");
    expect((await api.ask(id, "Start a task")).text).toBe("Started.");
    const [task] = (await api.get(`/v1/sessions/${id}/tasks`)).items;
    const stopped = await api.ok("POST", `/v1/sessions/${id}/tasks/${task.id}/stop`);
    expect([stopped.status, (await api.session(id)).worker.pid]).toEqual(["stopped", oldWorker]);

    await run(home, ["sessions", "restart", id, "--when-idle"]);
    expect((await api.ask(id, "Go on")).status).toBe("answered");
    expect(extendsRequest(...model.requests.slice(-2)), "the prompt cache is warm").toBe(true);
  });
});
