import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { killAndWait } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, test } from "../support/fixtures.ts";
import { contentsOf } from "../support/folders.ts";
import { assertValidOpenAi } from "../support/wire-checks.ts";

const beside = (home, id, name) => join(dirname(home.logPath(id)), name);

/** A session with two turns, of which the first ran a command, and no worker. */
async function sleeping(api, model) {
  model.queue(
    calls("execute", { command: "echo ran >> ran.txt" }),
    "first answer",
    "second answer",
  );
  const id = await api.create();
  await api.ask(id, "first prompt");
  await api.ask(id, "second prompt");
  await api.ok("POST", `/v1/sessions/${id}/stop`);
  return id;
}

/** Garbles the first line that has this text, and returns its number. */
function garble(home, id, text) {
  const lines = home.read(home.logPath(id)).split("\n");
  const index = lines.findIndex((line) => line.includes(text));
  home.write(
    home.logPath(id),
    lines.with(index, "#".repeat(Buffer.byteLength(lines[index]))).join("\n"),
  );
  return index + 1;
}

async function doctor(home, ...flags) {
  const { code, stdout } = await home.run(["doctor", "--format", "json", ...flags]);
  const { findings } = JSON.parse(stdout);
  return { code, findings, brief: findings.map(({ status, code }) => `${status} ${code}`).sort() };
}

test("a line that is still JSON but has changed is damage, which a repair leaves out", async ({
  api,
  home,
  model,
}) => {
  const id = await sleeping(api, model);
  home.write(home.logPath(id), home.read(home.logPath(id)).replace("first prompt", "first promp4"));

  expect((await doctor(home)).findings[0].detail).toContain("does not match its checksum");
  expect((await doctor(home, "--repair")).brief).toEqual(["repaired damaged"]);
  expect(JSON.stringify(await api.log(id))).toMatch(/^(?!.*promp4).*second prompt/);
});

test("damage is reported by file and line, never overwritten, and harms nothing else", async ({
  api,
  home,
  model,
}) => {
  const [id, neighbour] = [await sleeping(api, model), await sleeping(api, model)];
  const where = `${home.logPath(id)}, line ${garble(home, id, "tool.finished")}, is damaged`;
  const damaged = home.read(home.logPath(id));

  const sent = await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "more" });
  expect(sent.body).toMatchObject({ code: "damaged", detail: expect.stringContaining(where) });
  expect((await home.run(["sessions", "show", id])).stderr).toContain(where);
  const listed = JSON.parse((await home.run(["sessions", "list", "--format", "json"])).stdout);
  expect(JSON.stringify(listed)).toContain(where);
  expect(JSON.stringify(listed)).toContain(neighbour);
  expect((await api.ask(neighbour, "hi")).text).toBe("pong");
  expect(home.read(home.logPath(id))).toBe(damaged);
  await api.ok("DELETE", `/v1/sessions/${id}`);
});

test("whatever is wrong with a session's other files, it is listed and so are the rest", async ({
  api,
  home,
  model,
}) => {
  const asFolder = (path) => {
    rmSync(path);
    mkdirSync(path);
  };
  const retitled = (path) =>
    home.write(path, home.read(path).replace("first prompt", "stale").replace("@", "1@"));
  const hollowed = (path) => {
    const { session, ...rest } = JSON.parse(home.read(path));
    home.write(
      path,
      JSON.stringify({ ...rest, session: { id: session.id, updated_at: session.updated_at } }),
    );
  };
  const garbage = ["", "{", "null", "[]", '{"session":7}', "\0\0\0"].map(
    (text) => (path) => home.write(path, text),
  );
  const harms = [
    ...[rmSync, asFolder, retitled, hollowed, ...garbage].map((harm) => ["summary.json", harm]),
    ...[rmSync, garbage[1]].map((harm) => ["lock", harm]),
  ];
  const ids = [];
  for (const _ of harms) ids.push(await sleeping(api, model));
  const unreadable = await sleeping(api, model);
  const before = (await api.get("/v1/sessions")).items;
  for (const [index, [name, harm]] of harms.entries()) harm(beside(home, ids[index], name));
  asFolder(home.logPath(unreadable));

  const next = await home.serve();
  const { items } = await new Client(next.url, next.token, home.dir).get("/v1/sessions");
  expect(items.filter(({ id }) => id !== unreadable)).toEqual(
    before.filter(({ id }) => id !== unreadable),
  );
  expect(items.find(({ id }) => id === unreadable).problem).toContain(home.logPath(unreadable));
  expect(JSON.parse(home.read(beside(home, ids[2], "summary.json"))).session.preview).toBe(
    "first prompt",
  );
});

test("doctor finds nothing in a sound or an absent store", async ({ home, model }) => {
  expect(await home.run(["doctor"])).toMatchObject({
    code: 0,
    stdout: `0 sessions in ${home.stateDir}: 0 problems.\n`,
  });
  model.queue(calls("execute", { command: "seq 100000" }));
  await home.run(["send", "--new", "-m", "go", "--wait"]);
  expect(await doctor(home, "--repair")).toMatchObject({ code: 0, findings: [] });
});

test.for([
  "session.created",
  "context.prepared",
  "first prompt",
  "tool_calls",
  "tool.finished",
  "turn.ended",
])(
  "doctor mends a log that lost its line with %s, and the session goes on",
  async (lost, { api, home, model }) => {
    const id = await sleeping(api, model);
    const line = garble(home, id, lost);
    const damaged = contentsOf(dirname(home.logPath(id)));
    const checked = await home.run(["doctor"]);
    expect(checked).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`${home.logPath(id)}, line ${line},`),
    });
    expect(contentsOf(dirname(home.logPath(id)))).toEqual(damaged);

    const text = home.read(home.logPath(id));
    const { code, findings } = await doctor(home, "--repair");
    expect([code, home.read(findings[0].backup)]).toEqual([0, text]);
    expect((await doctor(home)).findings).toEqual([]);

    expect((await api.ask(id, "third prompt")).text).toBe("pong");
    assertValidOpenAi(model.requests.at(-1));
    expect(JSON.stringify(model.requests.at(-1))).toMatch(
      /first answer.*second prompt.*second answer.*damaged.*third/,
    );
    expect([(await api.session(id)).dir, home.read("ran.txt")]).toEqual([home.dir, "ran\n"]);
    expect((await api.log(id, "notice")).map((event) => event.code)).toContain("repaired");
  },
);

test("doctor leaves alone a session that a worker holds, and one in a newer format", async ({
  api,
  home,
  model,
}) => {
  const [held, newer] = [await sleeping(api, model), await sleeping(api, model)];
  await api.ask(held, "wake");
  garble(home, held, "tool.finished");
  home.write(
    home.logPath(newer),
    home.read(home.logPath(newer)).replace('"format":1', '"format":99'),
  );
  const logs = () => [held, newer].map((id) => home.read(home.logPath(id)));
  const before = logs();

  expect(await doctor(home, "--repair")).toMatchObject({
    code: 1,
    brief: ["manual damaged", "manual newer_format"],
  });
  expect(logs()).toEqual(before);
  expect((await api.call("POST", `/v1/sessions/${newer}/turns`, { prompt: "hi" })).body.code).toBe(
    "newer_format",
  );
  await home.run(["sessions", "stop", held]);
  expect((await doctor(home, "--repair")).brief).toEqual([
    "manual newer_format",
    "repaired damaged",
  ]);
});

test("doctor mends a session whose image is gone or whose output has changed", async ({
  api,
  home,
  model,
}) => {
  const png =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
  const id = await api.create();
  const image = await api.ok("POST", `/v1/sessions/${id}/images`, Buffer.from(png, "base64"));
  model.queue(calls("execute", { command: "seq 100000" }));
  await api.ask(id, "look", { images: [image.id] });
  await api.ok("POST", `/v1/sessions/${id}/stop`);
  const [{ message }] = await api.log(id, "tool.finished");
  rmSync(beside(home, id, `blobs/${image.id}`));
  home.write(beside(home, id, `blobs/${message.output_id}`), "rotten");

  expect((await doctor(home, "--repair")).brief).toEqual(["repaired blob", "repaired blob"]);
  expect((await doctor(home)).findings).toEqual([]);
  const kept = readdirSync(beside(home, id, ".")).find((name) =>
    name.startsWith(message.output_id),
  );
  expect(home.read(beside(home, id, kept))).toBe("rotten");
  expect((await api.ask(id, "again")).text).toBe("pong");
  expect(JSON.stringify(model.requests.at(-1))).toContain("[image lost:");
});

test("doctor clears old leftovers and open permissions, and names a mistake in the config", async ({
  api,
  home,
}) => {
  const id = await api.create();
  await api.ask(id, "hi");
  const socketOf = () => JSON.parse(home.read(beside(home, id, "lock"))).socket;
  const dead = socketOf();
  await Promise.all(home.workerPids().map(killAndWait));
  await api.ask(id, "again");
  const [old, young] = ["old", "young"].map((name) =>
    dirname(home.write(join(home.stateDir, "tmp", name, "x"), "")),
  );
  const draft = home.write(beside(home, id, "blobs/a.tmp"), "");
  for (const path of [dead, socketOf(), old, draft]) utimesSync(path, 0, 0);
  chmodSync(home.stateDir, 0o755);
  chmodSync(join(home.stateDir, "token"), 0o644);
  home.configure({ turn: { max_iterations: "many" } });

  const expected = (status) => [
    "manual config",
    ...[3, 2].flatMap((n, i) => Array(n).fill(`${status} ${i ? "permissions" : "leftover"}`)),
  ];
  expect((await doctor(home)).brief).toEqual(expected("repairable"));
  const { code, brief, findings } = await doctor(home, "--repair");
  expect([code, brief]).toEqual([1, expected("repaired")]);
  expect(findings[0].detail).toContain("turn.max_iterations");
  expect([dead, old, draft, socketOf(), young].map(existsSync)).toEqual([
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(
    [home.stateDir, join(home.stateDir, "token")].map((path) => statSync(path).mode & 0o777),
  ).toEqual([0o700, 0o600]);
});
