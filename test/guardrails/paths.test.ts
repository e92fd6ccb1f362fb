import { renameSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { makeWorld } from "./world.ts";

let world;
beforeEach(() => {
  world = makeWorld();
});
afterEach(() => world.remove());

const CONFIG = "~/.config/samagotchi";
const STATE = "~/.local/state/chi";

test.each([
  ["src/new/file.ts", "allow", "allow"],
  ["../other/file", "allow", "allow"],
  [".env.example", "allow", "allow"],
  [".env", "ask secret-files", "ask secret-files"],
  ["~/.ssh/authorized_keys", "ask secret-files", "ask secret-files"],
  ["~/.zshrc", "allow", "ask startup-files"],
  [".git/hooks/pre-commit", "allow", "deny git-hooks-write"],
  [".git/HEAD", "allow", "ask break-repo"],
  ["~/notes.txt", "allow", "allow"],
  [".git/config", "allow", "ask git-config-command"],
  [`${CONFIG}/config.yml`, "ask chi-private-read", "ask chi-config"],
  [`${CONFIG}/remotes.yml`, "ask chi-private-read", "ask chi-config"],
  [`${CONFIG}/hooks/a.js`, "allow", "ask chi-hooks"],
  [`${CONFIG}/plugins/a.js`, "allow", "ask chi-hooks"],
  [`${CONFIG}/memories/notes.md`, "allow", "allow"],
  [`${CONFIG}/memories/node-20.1.md`, "allow", "allow"],
  [`${CONFIG}/memories/projects/app_1/new.md`, "allow", "allow"],
  [`${CONFIG}/memories/notes.qwen3-8b.md`, "allow", "ask model-overlay-write"],
  [`${CONFIG}/memories/Identity.md`, "allow", "ask prompt-memory-write"],
  [`${CONFIG}/memories/projects/app_1/model_notes_small.md`, "allow", "ask prompt-memory-write"],
  [`${CONFIG}/memories/.bundles/x/guardrails/rules.yml`, "allow", "deny chi-bundles"],
  [`${STATE}/token`, "ask chi-private-read", "deny chi-state"],
  [`${STATE}/tokens.json`, "ask chi-private-read", "deny chi-state"],
  [`${STATE}/guardrails/approvals.json`, "ask chi-private-read", "deny chi-state"],
  [`${STATE}/sessions/s1/events.jsonl`, "ask chi-private-read", "deny chi-state"],
  [`${STATE}/sessions/s1/blobs/abc`, "allow", "deny chi-state"],
  [`${STATE}/sessions/s1/tasks/t.log`, "allow", "deny chi-state"],
  [`${STATE}-notes/file`, "allow", "allow"],
])("%s: reading is %s and writing is %s", async (path, reading, writing) => {
  expect(await world.verdict(world.read(path))).toBe(reading);
  expect(await world.verdict(world.write(path))).toBe(writing);
});

test("only the person may allow a call on chi's files, and never for a whole repository", async () => {
  const judgement = await world.guardrails.judge(world.write(`${CONFIG}/config.yml`));
  expect(judgement).toMatchObject({
    personOnly: true,
    scopes: ["once", "session"],
    source: "core",
  });
  expect(await world.guardrails.judge(world.write(".env"))).toMatchObject({ personOnly: false });
});

test("searching a folder above chi's state asks, and listing it does not", async () => {
  const over = (tool, folder) => world.verdict(world.call(tool, { reads: [folder] }));
  expect(await over("grep", world.home)).toBe("ask chi-private-read");
  expect(await over("glob", world.home)).toBe("allow");
  expect(await over("grep", world.dir)).toBe("allow");
});

test("strict mode asks about writes outside the repository, but for memories and temporary files", async () => {
  world.configure({ mode: "strict" });
  expect(await world.verdict(world.write("../app-wt/file"))).toBe("ask write-outside-repo");
  expect(await world.verdict(world.write("../app2"))).toBe("ask write-outside-repo");
  expect(await world.verdict(world.write(`${CONFIG}/memories/new.md`))).toBe("allow");
  expect(await world.verdict(world.write(join(world.top, "scratch/x")))).toBe("allow");
  expect(await world.verdict(world.write("README.md", { dir: join(world.dir, "src") }))).toBe(
    "allow",
  );
});

test("a session in the home folder may not delete its top folders unasked", async () => {
  expect(await world.verdict(world.shell("rm -rf src", { dir: world.home }))).toBe(
    "ask rm-rf-wide",
  );
  expect(await world.verdict(world.shell("rm -rf src/app/build", { dir: world.home }))).toBe(
    "allow",
  );
});

test("a file in a temporary folder may be replaced unasked, even when the repository is in there too", async () => {
  world.options.env.TMPDIR = world.top;
  const log = world.put(join(world.top, "build.log"));
  expect(await world.verdict(`make > ${log}; rm ${log}`)).toBe("allow");
});

test("the .git file of a linked worktree is guarded like the folder", async () => {
  const dir = join(world.home, "src/app-wt");
  expect(await world.verdict(world.shell("rm .git", { dir }))).toBe("ask break-repo");
});

test("a session in a linked worktree asks before it deletes a file of the main one", async () => {
  const call = world.shell("cd ../app && rm src/main.ts", { dir: join(world.home, "src/app-wt") });
  expect(await world.verdict(call)).toBe("ask destroy-outside-repo");
});

describe("links", () => {
  test("a link is judged by where it leads", async () => {
    world.link(`${STATE}/token`, "notes.txt");
    world.link(`${STATE}/token`, `${STATE}/sessions/s1/blobs/link`);
    expect(await world.verdict(world.read("notes.txt"))).toBe("ask chi-private-read");
    expect(await world.verdict("cat *.txt")).toBe("ask chi-private-read");
    expect(await world.verdict(world.read(`${STATE}/sessions/s1/blobs/link`))).toBe(
      "ask chi-private-read",
    );
  });

  test("a dangling link is judged by the file that a write would create", async () => {
    world.link(`${CONFIG}/plugins/new.js`, "second");
    world.link("second", "first");
    expect(await world.verdict(world.write("first"))).toBe("ask chi-hooks");
    expect(await world.verdict("echo x > first")).toBe("ask shell-touches-chi");
  });

  test("a new file under a linked folder, and .. after one, land where the kernel would put them", async () => {
    world.link(`${CONFIG}/memories`, "m");
    expect(await world.verdict(world.write("m/.bundles/a/b/c.yml"))).toBe("deny chi-bundles");
    expect(await world.verdict(world.write("m/../config.yml"))).toBe("ask chi-config");
    expect(await world.verdict("cd m && touch ../config.yml")).toBe("ask shell-touches-chi");
  });

  test("removing a link is not removing its target", async () => {
    world.link("../other", "shared");
    expect(await world.verdict("rm -rf shared")).toBe("allow");
    expect(await world.verdict("mv shared linked")).toBe("allow");
    expect(await world.verdict("rm -rf shared/")).toBe("ask rm-rf-wide");
    expect(await world.verdict('for d in */; do (cd "$d" && rm -rf dist); done')).toBe(
      "ask rm-rf-wide",
    );
  });

  test("a config.yml kept in a dotfiles repository is protected under that name too", async () => {
    renameSync(world.options.configFile, join(world.dir, "chi.yml"));
    world.link(join(world.dir, "chi.yml"), `${CONFIG}/config.yml`);
    expect(await world.verdict(world.write("chi.yml"))).toBe("ask chi-config");
  });

  test("a loop of links ends", async () => {
    world.link("b", "a");
    world.link("a", "b");
    expect(await world.verdict(world.write("a/file"))).toBe("allow");
  });
});

describe("a delegate", () => {
  const asDelegate = () => ({ delegate: true, dir: join(world.home, "src/app-wt") });

  test.each([
    ["npm test && git commit -am x", "allow"],
    ["cat ../app/src/main.ts; git -C ../app log > $TMPDIR/log", "allow"],
    ["/usr/bin/python3 -m pytest", "allow"],
    ["echo x > ../app/file", "ask child-boundary"],
    ["cd ../app && make", "ask child-boundary"],
    ["prettier --write ../app/src", "ask child-boundary"],
    ["git -C ../app commit -m x", "ask child-boundary"],
    ["git stash pop", "ask child-boundary"],
    ["git config user.name x", "ask child-boundary"],
  ])("%s: %s", async (command, verdict) => {
    expect(await world.verdict(world.shell(command, asDelegate()))).toBe(verdict);
    expect(await world.verdict(world.shell(command, { ...asDelegate(), delegate: false }))).toBe(
      "allow",
    );
  });

  test("keeps its boundary when guardrails are off", async () => {
    world.configure({ enabled: false, disable: ["child-boundary"] });
    const judgement = await world.guardrails.judge(world.write("src/main.ts", asDelegate()));
    expect(judgement).toMatchObject({
      verdict: "ask",
      rule: "child-boundary",
      scopes: ["once", "session"],
    });
  });
});
