import { mkdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { terminalOf } from "../cli/session-rig.ts";
import { eventually, isAlive, killAndWait } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, held, test } from "../support/fixtures.ts";

const pidOf = async (api, id) => (await api.session(id)).worker?.pid;

/** Kills the session's worker once the model has its next request. */
async function killInGeneration(api, id, asked) {
  await asked;
  await killAndWait(await pidOf(api, id));
}

test("kill -9 of the server ends nothing: the CLI prints the answer and a stream resumes", async ({
  api,
  home,
  model,
  server,
}) => {
  await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });
  const reply = held("survived");
  model.queue(reply);
  const id = await api.create();
  const before = await api.events(id);
  const waiting = home.run(["--remote", "box", "send", id, "-m", "go", "--wait"]);
  await before.until("message.delta");
  await server.stop("SIGKILL");
  await before.ended;
  reply.finish();
  await home.serve([], server.port);

  expect(await waiting).toMatchObject({ code: 0, stdout: "survived\n" });
  const seen = before.events.filter((event) => event.seq);
  const after = await api
    .with({ "last-event-id": String(seen.at(-1).seq) })
    .stream(`/v1/sessions/${id}/events`);
  await after.until("turn.ended");
  expect([...seen, ...after.events]).toEqual(await api.log(id));
  expect(model.requests).toHaveLength(1);
});

test("an approval outlives worker and server, and its command runs exactly once", async ({
  home,
  model,
  server,
}) => {
  home.configure({
    guardrails: {
      rules: [{ id: "careful", tool: "shell", command: "echo ran", verdict: "ask", reason: "x" }],
    },
  });
  await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });
  model.queue(calls("execute", { command: "echo ran >> ran.txt" }), "It ran.");
  const asked = await home.run([
    "--remote",
    "box",
    "send",
    "--new",
    "--dir",
    home.dir,
    "-m",
    "go",
    "--wait",
    "--format",
    "json",
  ]);
  expect(asked.code).toBe(3);
  await server.stop("SIGKILL");
  await Promise.all(home.workerPids().map(killAndWait));
  await home.serve([], server.port);

  const { session_id, question } = JSON.parse(asked.stdout);
  const answer = () =>
    home.run(["--remote", "box", "answer", session_id, "--question", question.id, "--option", "1"]);
  expect(await answer()).toMatchObject({ code: 0, stdout: "It ran.\n" });
  expect((await answer()).code).toBe(1);
  expect(home.read("ran.txt")).toBe("ran\n");
});

test("a killed worker's command is ended and never run again, and its queue goes on", async ({
  api,
  home,
  model,
}) => {
  model.queue(
    calls("execute", { command: "echo $$ >> pids.tmp; cp pids.tmp x; mv x pids; sleep 99" }),
    "checked",
  );
  const id = await api.create();
  const events = await api.events(id);
  await api.send(id, "go");
  const queued = await api.send(id, "next", { delivery: "queue" });
  const command = await eventually(() => home.has("pids") && Number(home.read("pids")));
  await killAndWait(await pidOf(api, id));

  await events.until((event) => event.type === "turn.ended" && event.turn_id === queued.turn_id);
  expect(isAlive(command)).toBe(false);
  expect(home.read("pids.tmp")).toBe(`${command}\n`);
  expect(model.requests[1].messages.at(-1).content).toContain("result is unknown");
  expect((await api.log(id, "turn.ended")).map((event) => event.text)).toEqual(["checked", "pong"]);
});

test("a turn that keeps killing its worker gets one to itself, then ends as worker_gone", async ({
  api,
  model,
}) => {
  const hang = { hang: true };
  model.queue(hang, hang, hang);
  const [id, neighbour] = [await api.create(), await api.create()];
  let asked = model.nextRequest();
  const { turn_id } = await api.send(id, "go");
  for (let kill = 0; kill < 2; kill++) {
    await asked;
    const next = model.nextRequest();
    await killInGeneration(api, id, asked);
    asked = next;
  }
  await asked;
  await api.ask(neighbour, "hi");
  expect(await pidOf(api, neighbour)).not.toBe(await pidOf(api, id));
  await killInGeneration(api, id, asked);

  expect((await api.wait(id, turn_id)).status).toBe("worker_gone");
  expect((await api.ask(id, "again")).status).toBe("answered");
});

test("with no server, reading wakes nothing; a wait resumes a fresh turn and ends a stale one", async ({
  home,
  model,
}) => {
  const crashed = async () => {
    model.queue({ hang: true });
    const asked = model.nextRequest();
    const id = (await home.run(["send", "--new", "-m", "go"])).stdout.trim();
    await asked;
    await Promise.all(home.workerPids().map(killAndWait));
    return id;
  };
  const [fresh, stale] = [await crashed(), await crashed()];
  const longAgo = new Date(Date.now() - 11 * 60_000);
  utimesSync(join(dirname(home.logPath(stale)), "lock"), longAgo, longAgo);
  await home.run(["sessions", "show", fresh]);
  await home.run(["sessions", "list"]);
  expect(home.workerPids()).toEqual([]);

  const wait = async (id) =>
    JSON.parse((await home.run(["send", id, "--wait", "--format", "json"])).stdout).status;
  expect([await wait(fresh), await wait(stale)]).toEqual(["answered", "worker_gone"]);
});

test("a wait that shows progress resumes a turn too", async ({ home, model, skip }) => {
  const onTerminal = terminalOf(home, skip);
  model.queue({ hang: true }, "Resumed");
  const asked = model.nextRequest();
  const id = (await home.run(["send", "--new", "-m", "go"])).stdout.trim();
  await asked;
  await Promise.all(home.workerPids().map(killAndWait));
  const waiting = onTerminal("send", id, "--wait");
  expect([await waiting.code, waiting.screen]).toEqual([0, expect.stringContaining("Resumed\r\n")]);
});

test("an idle session is let go, its worker exits, and a message wakes it", async ({
  api,
  home,
  model,
}) => {
  home.configure({ session: { idle_exit_minutes: 0.005 } });
  const id = await api.create();
  await api.ask(id, "one");
  await eventually(() => home.workerPids().length === 0);
  expect(await api.session(id)).toMatchObject({ status: "idle", worker: null });
  await api.ask(id, "two");
  expect(model.requests[1].messages.slice(0, 2)).toEqual(model.requests[0].messages);
});

test("sessions share a worker up to max_sessions, where 1 gives each a process", async ({
  api,
  home,
}) => {
  const started = async () => {
    const id = await api.create();
    await api.ask(id, "hi");
    return id;
  };
  home.configure({ worker: { max_sessions: 2 } });
  const ids = [await started(), await started(), await started()];
  await eventually(async () => (await pidOf(api, ids[0])) === undefined);
  expect(home.workerPids()).toHaveLength(1);
  home.configure({ worker: { max_sessions: 1 } });
  await started();
  await started();
  expect(home.workerPids()).toHaveLength(3);
});

test("local commands share a worker only when they share an environment", async ({
  home,
  model,
}) => {
  model.respond(({ messages }) =>
    messages.length > 2 ? messages.at(-1).content : calls("execute", { command: "echo $WHO" }),
  );
  const run = async (WHO) =>
    (await home.run(["send", "--new", "-m", "who?", "--wait"], { env: { WHO } })).stdout.trim();
  expect([await run("ann"), await run("ann"), await run("bob")]).toEqual(["ann", "ann", "bob"]);
  expect(home.workerPids()).toHaveLength(2);
});

test("a state folder too deep for a socket path works", async ({ home }) => {
  const XDG_STATE_HOME = join(home.root, "x".repeat(120));
  mkdirSync(XDG_STATE_HOME);
  const { stdout } = await home.run(["send", "--new", "-m", "hi", "--wait", "--format", "json"], {
    env: { XDG_STATE_HOME },
  });
  const { text, session_id } = JSON.parse(stdout);
  await killAndWait(
    JSON.parse(home.read(join(XDG_STATE_HOME, "chi/sessions", session_id, "lock"))).pid,
  );
  expect(text).toBe("pong");
});

test("SIGTERM ends waits and streams cleanly, and the turn goes on", async ({
  api,
  home,
  model,
  server,
}) => {
  const reply = held("later");
  model.queue(reply);
  const id = await api.create();
  const events = await api.events(id);
  const waiting = api.ask(id, "go");
  await events.until("message.delta");

  expect((await server.stop()).code).toBe(0);
  const { status, turn_id } = await waiting;
  expect(status).toBe("running");
  await events.ended;
  reply.finish();
  const next = await home.serve();
  expect((await new Client(next.url, next.token, home.dir).wait(id, turn_id)).text).toBe("later");
});
