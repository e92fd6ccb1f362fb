import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { collectStore } from "../../../api/workspace/snapshots/collect.ts";
import { killAndWait } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { test } from "../../support/fixtures.ts";
import { RELEASE, withRelease } from "../../support/release.ts";
import { measureFolder } from "../../support/snapshots.ts";
import { diffOf, execute, question, repository, write } from "./repository.ts";

const KB = 1000;
const storesOf = (home) => join(home.stateDir, "snapshots");
const build = (name, size) =>
  execute(`(head -c 1 /dev/zero; head -c ${size} /dev/urandom) > ${name}`);

test("a large binary file's old versions are dropped, and every diff can still be read", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  const id = await api.create();
  const turns = [];
  for (let n = 0; n < 26; n++) {
    model.queue(execute(`echo ${n} > a.txt`), build("out.bin", 200 * KB));
    turns.push((await api.ask(id, "build")).turn_id);
  }

  const store = join(
    storesOf(home),
    readdirSync(storesOf(home)).find((name) => !name.endsWith(".lock")),
  );
  await collectStore(store, { stateDir: home.stateDir, env: home.env, waitMs: 60_000 });

  // The 20 turns that can be rolled back have 21 versions between them.
  expect(Math.floor(measureFolder(store) / (200 * KB))).toBe(21);
  expect(await diffOf(api, id, turns[2])).toMatchObject({
    files: [{ path: "a.txt" }, { path: "out.bin", status: "modified", binary: true }],
    patch: expect.stringContaining("-1\n+2\n"),
    skipped: [{ path: "out.bin", reason: "content_gone" }],
  });
  for (let n = 0; n < 20; n++) expect((await api.command(id, "/rollback")).status).toBe("command");
  expect(home.read("a.txt")).toBe("5\n");
});

test("delete, prune and doctor give back what only deleted sessions needed", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  const ids = [];
  for (const name of ["deleted", "lost", "pruned"]) {
    ids.push(await api.create());
    model.queue(build(name, 500 * KB));
    await api.ask(ids.at(-1), "build");
    await api.command(ids.at(-1), "/rollback");
  }
  const countCopies = () => Math.floor(measureFolder(storesOf(home)) / (500 * KB));
  const doctor = async (...flags) =>
    JSON.parse((await home.run(["doctor", "--format", "json", ...flags])).stdout).findings;

  await api.ok("DELETE", `/v1/sessions/${ids[0]}`);
  expect([countCopies(), await doctor()]).toEqual([2, []]);

  await api.ok("POST", `/v1/sessions/${ids[1]}/stop`);
  rmSync(join(home.stateDir, "sessions", ids[1]), { recursive: true });
  expect(await doctor("--repair")).toMatchObject([{ code: "leftover", status: "repaired" }]);
  expect(countCopies()).toBe(1);
  expect((await api.command(ids[2], "/redo")).text).toContain("Restored pruned.");

  await api.ok("POST", `/v1/sessions/${ids[2]}/stop`);
  expect((await home.run(["sessions", "prune", "--keep", "0"])).code).toBe(0);
  expect(measureFolder(storesOf(home))).toBe(0);
});

test("an imported session cannot reach the files or the snapshots that its log names", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  const id = await api.create();
  model.queue(write("b.txt", "new\n"));
  await api.ask(id, "go");
  home.write(
    join(home.root, "export.json"),
    (await home.run(["sessions", "export", id, "--format", "json"])).stdout,
  );
  await api.ok("DELETE", `/v1/sessions/${id}`);

  const imported = await home.run(["sessions", "import", join(home.root, "export.json")]);
  expect(imported.code).toBe(0);
  const [session] = (await api.get("/v1/sessions")).items;

  expect((await api.command(session.id, "/rollback")).text).toContain(
    "Files are as the turn left them",
  );
  expect(home.has("b.txt")).toBe(true);
});

describe.skipIf(!RELEASE)("with release 0.1.0", () => {
  const send = async (home, ...args) =>
    JSON.parse((await home.run(["send", "--wait", "--format", "json", ...args])).stdout);
  const endWorkers = (home) => Promise.all(home.workerPids().map(killAndWait));

  test("its rollback is redone, and its open turn goes on and is rolled back", async ({
    home,
    model,
  }) => {
    repository(home);
    model.queue(execute("echo two > a.txt"), "Done.", execute("echo new > b.txt"), question);
    const asked = await withRelease(home, async () => {
      const { session_id } = await send(home, "--new", "-m", "first");
      await send(home, session_id, "-m", "/rollback");
      return send(home, session_id, "-m", "second");
    });
    await endWorkers(home);
    const { url, token } = await home.serve();
    const [api, id] = [new Client(url, token, home.dir), asked.session_id];

    model.queue(write("c.txt", "new\n"));
    await api.answer(id, asked.question, { options: ["Yes"] });

    expect((await api.command(id, "/redo")).text).toContain("Restored a.txt.");
    expect(home.read("a.txt")).toBe("two\n");
    expect((await api.command(id, "/rollback")).text).toContain("Restored a.txt.");
    expect((await api.command(id, "/rollback")).text).toContain("Removed b.txt, c.txt.");
  });

  test("it opens a log with these records, and its rollback touches no file", async ({
    home,
    model,
  }) => {
    repository(home);
    model.queue(execute("echo two > a.txt"));
    const { session_id: id } = await send(home, "--new", "-m", "first");
    for (const command of ["/rollback", "/redo"]) await send(home, id, "-m", command);
    model.queue(write("b.txt", "new\n"));
    await send(home, id, "-m", "second");
    await endWorkers(home);

    const reply = await withRelease(home, () => send(home, id, "-m", "/rollback"));

    expect(reply.text).toContain("Files are as the turn left them");
    expect([home.read("a.txt"), home.read("b.txt")]).toEqual(["two\n", "new\n"]);
  });
});
