import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect } from "vitest";
import { killAndWait } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { test } from "../../support/fixtures.ts";
import { contentsOf } from "../../support/folders.ts";
import { execute, repository, write } from "./repository.ts";

const filesOf = (home) => contentsOf(home.dir, { skip: [".git"] });
const prompts = ({ messages }) =>
  messages.filter(({ role }) => role === "user").map(({ content }) => content);

async function serve(home) {
  const { url, token } = await home.serve();
  return new Client(url, token, home.dir);
}

test("/redo brings back a turn's files and messages, and the turn can be rolled back again", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  const id = await api.create();
  const countMessages = async () => (await api.get(`/v1/sessions/${id}/messages`)).items.length;
  expect((await api.command(id, "/redo")).detail).toBe("There is no /rollback to undo.");
  model.queue(execute("rm a.txt; echo new > b.txt"));
  await api.ask(id, "first");
  model.queue(write("c.txt", "c\n"));
  await api.ask(id, "second");
  const [files, messages] = [filesOf(home), await countMessages()];

  for (const _ of [1, 2]) await api.command(id, "/rollback");
  await killAndWait((await api.session(id)).worker.pid);

  expect((await api.command(id, "/redo")).text).toBe(
    'Redid the turn "first".\nRestored b.txt.\nRemoved a.txt.',
  );
  await api.command(id, "/redo");
  expect([filesOf(home), await countMessages()]).toEqual([files, messages]);

  await api.command(id, "/rollback");
  await api.ask(id, "third");
  await api.command(id, "/redo");
  await api.ask(id, "fourth");
  expect(prompts(model.requests.at(-1))).toEqual(["first", "third", "second", "fourth"]);
  expect(filesOf(home)).toEqual(files);
});

test("a rollback or a redo that is killed halfway can be finished or taken back", async ({
  home,
  model,
}) => {
  repository(home, { a: "1", b: "1", c: "1" });
  const flag = join(home.root, "kill");
  home.env.KILL_FLAG = flag;
  home.env.NODE_OPTIONS = `--require ${resolve("test/features/changes/kill-in-restore.cjs")}`;
  const api = await serve(home);
  const id = await api.create();
  await api.ask(id, "earlier");
  const before = filesOf(home);
  model.queue(execute("echo 2 | tee a b c d"));
  await api.ask(id, "go");
  const after = filesOf(home);

  for (const [killed, next, files, reply] of [
    ["/rollback", "/redo", after, "Took back"],
    ["/rollback", "/rollback", before, 'Undid the turn "go"'],
    ["/redo", "/rollback", before, "Took back"],
    ["/redo", "/redo", after, 'Redid the turn "go"'],
  ]) {
    home.write(flag, "");
    expect((await api.command(id, killed)).status).toBe("worker_gone");
    expect(home.read("a")).not.toBe(home.read("b"));

    expect((await api.command(id, next)).text).toContain(reply);
    expect(filesOf(home)).toEqual(files);
  }
});

const hasCompiler = process.platform === "linux" && spawnSync("cc", ["--version"]).status === 0;

test.skipIf(!hasCompiler)(
  "on a disk that ignores case, a rename in case is rolled back",
  async ({ home, model }) => {
    repository(home, { "button.ts": "button\n", "a/x.ts": "x\n", "a/y.ts": "y\n" });
    const library = join(home.root, "ignore-case.so");
    execFileSync("cc", [
      "-w",
      "-shared",
      "-fPIC",
      "-o",
      library,
      "test/features/changes/ignore-case.c",
    ]);
    const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    const wrapper = home.write(
      join(home.root, "bin/git"),
      `#!/bin/sh\nLD_PRELOAD=${library} exec ${git} "$@"\n`,
    );
    chmodSync(wrapper, 0o755);
    Object.assign(home.env, { LD_PRELOAD: library, PATH: `${dirname(wrapper)}:${home.env.PATH}` });
    const api = await serve(home);
    const id = await api.create();
    const before = filesOf(home);

    model.queue(execute("unset LD_PRELOAD; mv button.ts Button.ts; mv a A"));
    await api.ask(id, "rename");
    model.queue(execute("cat < BUTTON.TS"), "Read.");
    await api.ask(id, "check the disk");
    expect(model.requests.at(-1).messages.at(-1).content).toMatch(/^button/);
    await api.command(id, "/rollback");

    expect((await api.command(id, "/rollback")).text).toContain(
      "Restored a/x.ts, a/y.ts, button.ts.",
    );
    expect(filesOf(home)).toEqual(before);
    await api.command(id, "/redo");
    expect(readdirSync(home.dir).sort()).toEqual([".git", "A", "Button.ts"]);
  },
);

test("a rollback gives the context the size that it had before that turn", async ({
  api,
  model,
}) => {
  const id = await api.create();
  for (const input_tokens of [1000, 3000]) {
    model.queue({ text: "Done.", usage: { input_tokens, output_tokens: 5 } });
    await api.ask(id, "hi");
  }

  await api.command(id, "/rollback");

  expect((await api.get(`/v1/sessions/${id}`)).context.used_tokens).toBe(1005);
});
