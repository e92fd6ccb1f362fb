import { expect } from "vitest";
import { commandsOf } from "../../cli/session-rig.ts";
import { held, test } from "../../support/fixtures.ts";
import { execute, repository, write } from "./repository.ts";

test("/diff names each kind of change, then gives the route's patch", async ({
  api,
  home,
  model,
}) => {
  repository(home, { "a.txt": "one\n", "old.txt": "moved\n".repeat(9), "gone.txt": "bye\n" });
  home.write("setup.sh", "echo KEY=hunter2 > .env");
  const id = await api.create();
  expect((await api.command(id, "/diff")).text).toContain("has changed no files");

  model.queue(write("a.txt", "two\n"), "Done.");
  model.queue(execute("mv old.txt new.txt; rm gone.txt; touch empty; sh setup.sh"), "Ok.");
  await api.ask(id, "First");
  await api.ask(id, "Second");

  const { status, text } = await api.command(id, "/diff");
  const { patch } = await api.get(`/v1/sessions/${id}/diff`);
  const stat = await commandsOf(home).chi("send", id, "--wait", "-m", "/diff stat");

  expect(status).toBe("command");
  expect(`${text}\n`).toBe(`${stat.stdout}\n${patch}`);
  expect(text).not.toContain("hunter2");
  expect(stat.stdout.split("\n")).toEqual(
    expect.arrayContaining([
      "modified  a.txt  +1 -1",
      "added     empty  +0 -0",
      "deleted   gone.txt  +0 -1",
      "renamed   old.txt to new.txt",
      ".env is not shown (secret).",
    ]),
  );
  expect((await api.command(id, "/diff a.txt")).text).toMatch(
    /^modified {2}a.txt .*\n[\s\S]*\+two$/,
  );
  expect((await api.command(id, "/diff nope")).text).toContain("has not changed nope");
  expect(model.requests).toHaveLength(4);
});

test.for([[{}], [{ worktree: {} }]])(
  "/diff answers beside a running turn, and says where a long patch stops: %j",
  async ([setup], { api, home, model }) => {
    repository(home);
    const last = held("Still here");
    model.queue(execute("seq 100000 > big.txt; echo last > z.txt"), last);
    const id = await api.create(setup);
    const { turn_id } = await api.send(id, "Go");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(2);

    const { text } = await api.command(id, "/diff");
    expect(text).toMatch(/big.txt {2}\+100000[\s\S]*A turn is running[\s\S]*stops at 256 KiB/);
    expect(text).not.toContain("+last");
    expect((await api.command(id, "/diff z.txt")).text).toContain("+last");

    last.finish();
    expect((await api.wait(id, turn_id)).status).toBe("answered");
  },
);
