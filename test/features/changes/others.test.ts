// Promise 9: a turn's diff and rollback cover what that turn changed, and nothing of anyone else's.

import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { diffOf, execute, question, repository, write } from "./repository.ts";

const listPaths = ({ files }) => files.map(({ path }) => path);
const waitFor = (name) => `touch .git/waiting; until [ -e .git/${name} ]; do sleep 0.02; done`;

test.for([
  ["a file tool", write("A.txt", "A\n")],
  ["a command", execute("echo A > A.txt")],
])(
  "what others change while a turn that used %s waits is left alone",
  async ([, call], { api, home, model }) => {
    repository(home, { "notes.md": "one\n", "old/gone.txt": "old\n" });
    const [a, b] = [await api.create(), await api.create()];
    model.queue(call, question);
    const asked = await api.ask(a, "A");

    model.queue(write("B.txt", "B\n"));
    await api.ask(b, "B");
    home.write("notes.md", "mine\n");
    home.write("mine.txt", "mine\n");
    rmSync(join(home.dir, "old/gone.txt"));
    model.queue(execute("true"));
    await api.answer(a, asked.question, { options: ["Yes"] });

    const others = ["B.txt", "mine.txt", "notes.md", "old/gone.txt"];
    expect(await diffOf(api, a, asked.turn_id)).toMatchObject({
      files: [{ path: "A.txt" }],
      others,
    });
    expect((await api.command(a, "/rollback")).text).toBe(
      `Undid the turn "A".\nRemoved A.txt.\nLeft alone, because the turn did not change them: ${others.join(", ")}.`,
    );
    expect(["A.txt", ...others].map((path) => home.has(path))).toEqual([
      false,
      true,
      true,
      true,
      false,
    ]);
    expect(home.read("notes.md")).toBe("mine\n");
  },
);

test("another session's file tools are told apart even while a command runs", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  const [a, b] = [await api.create(), await api.create()];
  model.queue(execute(`${waitFor("go")}; echo A > A.txt`));
  const { turn_id } = await api.send(a, "A");
  await eventually(() => home.has(".git/waiting"));

  model.queue(
    write("B.txt", "B\n"),
    calls("edit", { path: "a.txt", old_text: "one", new_text: "B" }),
  );
  const other = await api.ask(b, "B");
  home.write(".git/go", "");
  await api.wait(a, turn_id);

  expect(listPaths(await diffOf(api, a, turn_id))).toEqual(["A.txt"]);
  expect(listPaths(await diffOf(api, b, other.turn_id))).toEqual(["B.txt", "a.txt"]);
});

test("a task's changes are the turn's while no call runs", async ({ api, home, model }) => {
  repository(home);
  const reply = held("thinking");
  model.queue(
    calls("task_create", { command: `${waitFor("go")}; rm a.txt; ${waitFor("never")}` }),
    reply,
  );
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "go");
  await events.until((event) => event.text === "thinking");

  home.write(".git/go", "");
  await eventually(() => !home.has("a.txt"));
  reply.finish();
  await api.wait(id, turn_id);

  expect((await diffOf(api, id, turn_id)).files).toMatchObject([
    { path: "a.txt", status: "deleted" },
  ]);
  await api.ok("POST", `/v1/sessions/${id}/stop`);
});

test("a person's line between two of the turn's changes to a file outlasts the rollback", async ({
  api,
  home,
  model,
}) => {
  repository(home, { "a.txt": "1\n2\n3\n4\n5\n" });
  const id = await api.create();
  const events = await api.events(id);
  model.queue(execute("sed -i s/1/first/ a.txt"), question);
  const asked = await api.ask(id, "go");
  const started = await events.until("turn.changed_files");
  await events.until(({ type, seq }) => type === "turn.changed_files" && seq > started.seq);

  home.write("a.txt", "first\n2\nmine\n4\n5\n");
  model.queue(execute("sed -i s/5/last/ a.txt"));
  await api.answer(id, asked.question, { options: ["Yes"] });

  expect((await diffOf(api, id, asked.turn_id)).files).toMatchObject([
    { additions: 2, deletions: 2 },
  ]);
  expect((await api.command(id, "/rollback")).text).toContain(
    "also changed these, and that was kept: a.txt",
  );
  expect(home.read("a.txt")).toBe("1\n2\nmine\n4\n5\n");
});

test("/rollback partial passes over a file that has changed since, and /redo is as careful", async ({
  api,
  home,
  model,
}) => {
  repository(home, { "a.txt": "one\n", "b.txt": "one\n" });
  const id = await api.create();
  model.queue(execute("echo two | tee a.txt b.txt c.txt"));
  await api.ask(id, "go");
  home.write("a.txt", "mine\n");

  expect((await api.command(id, "/rollback partial")).text).toContain(
    "Restored b.txt.\nRemoved c.txt.\nLeft alone, because they have changed since: a.txt.",
  );
  home.write("c.txt", "mine\n");
  expect((await api.command(id, "/redo")).detail).toContain("later changes to c.txt.");
  expect(home.read("b.txt")).toBe("one\n");

  await api.command(id, "/redo partial");
  expect(["a.txt", "b.txt", "c.txt"].map((path) => home.read(path))).toEqual([
    "mine\n",
    "two\n",
    "mine\n",
  ]);
});

test.for([true, false])(
  "what a file tool overwrites comes back, ignored or outside git (%s)",
  async (inGit, { api, home, model }) => {
    if (inGit) repository(home, { ".gitignore": "local.yml\n" });
    const path = home.write("local.yml", "only: copy\n");
    const { mode } = statSync(path);
    const id = await api.create();
    model.queue(
      calls("read", { path: "local.yml" }),
      write("local.yml", "new\n"),
      execute("echo more >> local.yml"),
    );
    await api.ask(id, "go");

    expect((await api.command(id, "/rollback")).text).toContain("Restored local.yml.");
    expect([home.read("local.yml"), statSync(path).mode]).toEqual(["only: copy\n", mode]);
    await api.command(id, "/redo");
    expect(home.read("local.yml")).toBe("new\nmore\n");
  },
);

test("what a hook does to a file that a tool wrote is part of that write", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  home.configure({ hooks: { after_tool_call: [{ command: "echo formatted >> new.txt" }] } });
  const id = await api.create();
  model.queue(write("new.txt", "new\n"));
  const { turn_id } = await api.ask(id, "go");

  expect((await diffOf(api, id, turn_id)).patch).toContain("+new\n+formatted\n");
  expect((await api.command(id, "/rollback")).text).toContain("Removed new.txt.");
});

test("what a delegate writes in the same folder is part of the turn", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  model.respond(({ messages }) => {
    const last = messages.at(-1);
    if (last.role === "tool" || messages.length > 2) return "Done.";
    return last.content.includes("Write it")
      ? write("child.txt", "child\n")
      : calls("delegate", { task: "Write it", wait: true });
  });
  const id = await api.create();

  const { turn_id } = await api.ask(id, "go");

  expect(listPaths(await diffOf(api, id, turn_id))).toEqual(["child.txt"]);
});

test("a session's diff is the sum of its turns, without a person's lines or what was rolled back", async ({
  api,
  home,
  model,
}) => {
  repository(home, { "a.txt": "1\n2\n3\n4\n5\n" });
  const id = await api.create();
  for (const command of ["sed -i s/1/first/ a.txt", "sed -i s/5/last/ a.txt", "touch undone"]) {
    model.queue(execute(command));
    await api.ask(id, "go");
    home.write("a.txt", home.read("a.txt").replace("3", "mine"));
  }
  await api.command(id, "/rollback");

  expect(await api.get(`/v1/sessions/${id}/diff`)).toMatchObject({
    files: [{ path: "a.txt", additions: 2, deletions: 2 }],
    others: ["a.txt"],
  });
  await api.command(id, "/redo");
  expect(listPaths(await api.get(`/v1/sessions/${id}/diff`))).toEqual(["a.txt", "undone"]);
});

const hasSandbox =
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

test.skipIf(!hasSandbox)(
  "a sandboxed turn's link out of its folder is recorded and undone as a link",
  async ({ api, home, model }) => {
    repository(home, { "top.txt": "top\n", "sub/d/key": "inside\n" });
    const outside = home.write(join(home.root, "outside/key"), "outside\n");
    const id = await api.create({ dir: join(home.dir, "sub"), sandbox: "workspace" });
    model.queue(execute(`rm -r d; ln -s ${dirname(outside)} d; git init -q nested`));
    const { turn_id } = await api.ask(id, "go");

    const diff = await diffOf(api, id, turn_id);
    expect(listPaths(diff)).toEqual(["sub/d", "sub/d/key"]);
    expect(diff.patch).not.toContain("+outside");
    expect((await api.command(id, "/rollback")).text).toContain(
      "Restored sub/d/key.\nRemoved sub/d.",
    );
    expect([home.read("sub/d/key"), home.read(outside)]).toEqual(["inside\n", "outside\n"]);
  },
);

test("what the turn's check changes is part of the turn", async ({ api, home, model }) => {
  repository(home);
  const id = await api.create();
  model.queue(write("new.txt", "new\n"));
  await api.ask(id, "go", { until: "echo formatted | tee -a new.txt a.txt" });

  expect((await api.command(id, "/rollback")).text).toContain("Restored a.txt.\nRemoved new.txt.");
});
