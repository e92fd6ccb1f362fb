import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { addRemote, refusal } from "../../cli/session-rig.ts";
import { test } from "../../support/fixtures.ts";
import { commitAll, contentsOf, git, plainGitEnv, repositoryWith } from "../../support/folders.ts";
import { lacks } from "../../support/programs.ts";
import { addSubmodule, createRepository } from "../worktrees/rig.ts";
import { createLaptop, filesOf, runPrompts } from "./rig.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const KINDS = [
  { kind: "a worktree", fields: { worktree: {} } },
  { kind: "no worktree", fields: {} },
];

const gitWithInput = (cwd, input, ...args) =>
  execFileSync("git", args, { cwd, input, env: plainGitEnv });

test.for(KINDS)(
  "with $kind, a subfolder's work is patched, pulled and applied exactly",
  async ({ fields }, { api, home, server, model }) => {
    createRepository(home, {
      "sub/a.txt": LINES,
      "sub/gone/x": "x",
      "sub/file": "f",
      "top.txt": "top",
    });
    home.configure({ guardrails: { enabled: false } });
    runPrompts(model);
    const laptop = createLaptop(home, server);
    const { id, dir } = await api.session(
      await api.create({ dir: join(home.dir, "sub"), ...fields }),
    );
    await api.ask(
      id,
      "sed -i s/9/nine/ a.txt && rm gone/x file && rmdir gone && git commit -qam Committed",
    );
    await api.ask(
      id,
      String.raw`mkdir file && head -c 1500000 /dev/urandom > file/big && ln -s a.txt gone && printf '\351' > "$(printf 'n\351 \n.txt')" && echo KEY=1 > .env`,
    );
    const wanted = filesOf(join(dir, ".."), ".env");
    const leftOut = expect.stringMatching(/^chi sessions \w+: sub\/.env is left out: .*\n$/);

    const patched = createLaptop(home, server);
    patched.git("reset", "-q", "--hard", laptop.git("rev-parse", "main"));
    gitWithInput(patched.dir, await api.get(`/v1/sessions/${id}/patch`), "apply");
    expect(filesOf(patched.dir)).toEqual(wanted);
    expect(await laptop.sessions("diff", id, "--all")).toMatchObject({
      code: 0,
      stderr: leftOut,
      stdout: expect.stringContaining("GIT binary patch"),
    });

    expect(await laptop.sessions("pull", id, "--branch", "b")).toMatchObject({
      code: 0,
      stderr: leftOut,
    });
    expect(laptop.checkOut("b")).toEqual(wanted);
    expect(laptop.git("log", "--format=%s", "b^")).toBe("Committed\nChange");

    const apply = () =>
      laptop.run(["--remote", "box", "sessions", "apply", id], { cwd: join(laptop.dir, "sub") });
    expect(await apply()).toMatchObject({ code: 0, stderr: leftOut });
    expect(filesOf(laptop.dir)).toEqual(wanted);
    expect(await apply()).toMatchObject({ code: 0, stdout: "" });
  },
);

test.for(KINDS)(
  "with $kind, line endings and filters are converted once",
  async ({ fields }, { api, home, server, model }) => {
    const rot13 = "tr A-Za-z N-ZA-Mn-za-m";
    const settings = [
      "core.autocrlf=true",
      "core.safecrlf=true",
      `filter.rot.clean=${rot13}`,
      `filter.rot.smudge=${rot13}`,
    ];
    createRepository(home, {
      ".gitattributes": "*.rot filter=rot -text\n",
      "a.txt": LINES,
      "b.rot": "uryyb\n",
      "c.rot": "fnzr\n",
      "dos.txt": "x\r\ny\r\n",
    });
    for (const setting of settings) git(home.dir, "config", ...setting.split("="));
    git(home.dir, "rm", "-rqf", ".");
    git(home.dir, "reset", "-q", "--hard");
    runPrompts(model);
    const laptop = createLaptop(home, server, ...settings.flatMap((setting) => ["-c", setting]));
    const { id, dir } = await api.session(await api.create(fields));
    await api.ask(
      id,
      String.raw`sed -i s/9/nine/ a.txt && sed -i s/y/z/ dos.txt && echo world >> b.rot && echo new > new.rot && printf 'new\r\n' > new.txt`,
    );

    const { files } = await api.get(`/v1/sessions/${id}/diff`);
    expect(files.map(({ path, additions }) => `${path} ${additions}`)).toEqual([
      "a.txt 1",
      "b.rot 1",
      "dos.txt 1",
      "new.rot 1",
      "new.txt 1",
    ]);

    await laptop.sessions("pull", id, "--branch", "b");
    expect(laptop.git("show", "b:b.rot", "b:new.txt", "b:new.rot")).toBe("uryyb\njbeyq\nnew\narj");
    expect(laptop.checkOut("b")).toEqual(filesOf(dir));

    gitWithInput(laptop.dir, await api.get(`/v1/sessions/${id}/patch`), "apply", "--check");
    expect(await laptop.sessions("apply", id)).toMatchObject({ code: 0, stderr: "" });
    expect(filesOf(laptop.dir)).toEqual(filesOf(dir));
  },
);

test("a second pull gets only what is new, and never loses a branch's own commits", async ({
  api,
  home,
  server,
  model,
}) => {
  createRepository(home);
  runPrompts(model);
  const laptop = createLaptop(home, server);
  const id = await api.create({ worktree: { branch: "fix" } });
  const pull = async () =>
    JSON.parse((await laptop.sessions("pull", id, "--format", "json")).stdout);
  const packedKiB = () => Number(/size-pack: (\d+)/.exec(laptop.git("count-objects", "-v"))[1]);
  laptop.write("local.txt", "A commit that the server does not know");
  commitAll(laptop.dir);

  await api.ask(id, "head -c 500000 /dev/urandom > big");
  expect((await pull()).result).toBe("created");
  expect((await pull()).result).toBe("up_to_date");

  const before = packedKiB();
  await api.ask(id, "echo two > b.txt && git add b.txt && git commit -qm Two");
  expect((await pull()).result).toBe("updated");
  expect(packedKiB() - before).toBeLessThan(20);
  expect(laptop.git("ls-tree", "--name-only", "fix")).toBe("a.txt\nb.txt\nbig");

  laptop.git("checkout", "-q", "fix");
  await api.ask(id, "echo three > c.txt");
  expect((await pull()).reason).toBe("checked_out");
  expect(laptop.git("status", "--porcelain")).toBe("");

  laptop.git("commit", "-q", "--allow-empty", "-m", "Mine");
  laptop.git("checkout", "-q", "main");
  const { reason, ref } = await pull();
  expect([reason, laptop.git("log", "-1", "--format=%s", "fix")]).toEqual(["diverged", "Mine"]);
  expect(laptop.git("show", `${ref}:c.txt`)).toBe("three");
  laptop.git("fsck", "--strict");

  expect((await home.run(["sessions", "pull", id])).stdout).toMatch(/^fix-pulled .* created/);
  expect((await api.call("GET", `/v1/sessions/${id}/bundle?have=main`)).status).toBe(400);
  git(
    home.root,
    "clone",
    "-q",
    home.write("../all.bundle", await api.get(`/v1/sessions/${id}/bundle`)),
    "whole",
  );
  expect(home.read("../whole/c.txt")).toBe("three\n");
});

test("a pulled branch outlives a session that had left its own branch", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  runPrompts(model);
  const id = await api.create({ worktree: { branch: "fix" } });
  await api.ask(id, "git switch -qc side && echo new > b.txt");

  const clash = await home.run(["sessions", "pull", id, "--branch", "fix/again"]);
  await home.run(["sessions", "pull", id]);
  const deleted = await home.run(["sessions", "delete", id, "--discard-work"]);

  expect(clash).toMatchObject(refusal(2, "beside your branch fix."));
  expect([deleted.code, git(home.dir, "show", "fix-pulled:b.txt").trim()]).toEqual([0, "new"]);
});

test("apply keeps the edits here, and on a conflict changes nothing", async ({
  api,
  home,
  server,
  model,
}) => {
  createRepository(home, {
    "a.txt": LINES,
    "old.txt": `old\n${LINES}`,
    ".gitignore": "ignored*\n",
  });
  runPrompts(model);
  const laptop = createLaptop(home, server);
  const id = await api.create({ worktree: {} });
  const first = await api.ask(id, "sed -i s/9/nine/ a.txt && git mv old.txt new.txt");
  const second = await api.ask(id, "sed -i s/5/five/ a.txt");
  const third = await api.ask(id, "mkdir linked && echo x > linked/x");
  const fourth = await api.ask(id, "sed -i s/1/theirs/ a.txt && echo x > harmless.txt");

  fs.chmodSync(laptop.write("a.txt", LINES.replace("1", "mine")), 0o600);
  laptop.git("update-index", "--assume-unchanged", "a.txt");
  laptop.write("old.txt", `edited\n${LINES}`);
  for (const { turn_id } of [first, second]) {
    expect(await laptop.sessions("apply", id, "--turn", turn_id)).toMatchObject({
      code: 0,
      stderr: "",
    });
  }
  expect(laptop.read("a.txt")).toBe("mine\n2\n3\n4\nfive\n6\n7\n8\nnine\n");
  expect(fs.statSync(join(laptop.dir, "a.txt")).mode & 0o777).toBe(0o600);
  expect([laptop.read("new.txt"), laptop.has("old.txt")]).toEqual([`edited\n${LINES}`, false]);

  fs.symlinkSync(laptop.root, join(laptop.dir, "linked"));
  const before = contentsOf(laptop.root, { times: true });
  expect(await laptop.sessions("apply", id, "--turn", third.turn_id)).toEqual(
    refusal(1, "1 file: linked/x."),
  );
  expect(await laptop.sessions("apply", id, "--turn", fourth.turn_id)).toEqual(
    refusal(1, "1 file: a.txt."),
  );
  expect(contentsOf(laptop.root, { times: true })).toEqual(before);
});

test("apply writes nothing that a server names outside the work tree", async ({ home }) => {
  createRepository(home);
  const source = repositoryWith({ x: "planted" });
  const inner = git(source, "rev-parse", "HEAD^{tree}").trim();
  const makeTree = (entries) => String(gitWithInput(source, entries, "mktree")).trim();
  const parent = git(source, "commit-tree", "-m", "Before", makeTree("")).trim();

  const server = createServer((_request, response) =>
    response.end(fs.readFileSync(join(source, "out.bundle"))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  addRemote(home, { url: `http://127.0.0.1:${server.address().port}`, token: "any" });
  const before = contentsOf(home.root);

  for (const name of ["..", ".git", ".GIT"]) {
    const commit = git(
      source,
      "commit-tree",
      "-p",
      parent,
      "-m",
      "After",
      makeTree(`040000 tree ${inner}\t${name}\n`),
    );
    git(source, "update-ref", "HEAD", commit.trim());
    git(source, "bundle", "create", "-q", "out.bundle", "HEAD");

    expect(await home.run(["--remote", "box", "sessions", "apply", "abcd"])).toEqual(
      refusal(1, "no file of the work tree"),
    );
  }
  expect(contentsOf(home.root)).toEqual(before);
});

test("a piped diff is exact, or fails, and a session with no work or repository says so", async ({
  api,
  home,
  server,
  model,
}) => {
  const outside = await api.create();
  expect((await api.call("GET", `/v1/sessions/${outside}/bundle`)).body.detail).toMatch(
    /no git repository/,
  );
  expect((await api.get(`/v1/sessions/${outside}/patch`)).length).toBe(0);

  createRepository(home);
  runPrompts(model);
  const id = await api.create();
  expect((await home.run(["sessions", "apply", id])).stderr).toMatch(/nothing to apply/);
  expect((await home.run(["sessions", "pull", id])).code).toBe(0);
  await api.ask(id, String.raw`printf 'caf\351\n' > a.txt`);

  const token = (await home.run(["token", "create", "reader", "--scope", "read"])).stdout.trim();
  addRemote(home, { ...server, token });
  expect((await home.run(["sessions", "diff", id])).code).toBe(0);
  expect(await home.run(["--remote", "box", "sessions", "diff", id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not exact"),
  });
});

test.for(KINDS)(
  "with $kind, work inside a submodule is named, and the submodule stays one",
  async ({ fields }, { api, home, model }) => {
    createRepository(home);
    addSubmodule(home, "lib");
    runPrompts(model);
    const id = await api.create(fields);
    await api.ask(id, "echo more >> lib/library.txt && echo more >> a.txt");

    const pulled = await home.run(["sessions", "pull", id, "--branch", "b"]);

    expect(pulled.stderr).toMatch(
      /^[^\n]*lib\/library.txt was not recorded: nested repository.\n$/,
    );
    expect(git(home.dir, "diff", "--name-only", "main", "b")).toBe("a.txt\n");
    if (!fields.worktree) return;

    await api.ask(id, "cd lib && git commit -qam Inside");
    expect((await api.get(`/v1/sessions/${id}/diff`)).skipped).toContainEqual({
      path: "lib/",
      reason: "nested_repository",
    });
  },
);

test("a sandboxed worktree's work comes home, and no filter runs on the server", async ({
  api,
  home,
  server,
  model,
  skip,
}) => {
  if (lacks("bwrap")) skip("bubblewrap is not installed");
  createRepository(home);
  git(home.dir, "config", "filter.mark.clean", `touch ${home.root}/filter-ran; cat`);
  runPrompts(model);
  const laptop = createLaptop(home, server);
  const { id, dir } = await api.session(await api.create({ worktree: {}, sandbox: "workspace" }));
  await api.ask(
    id,
    "echo two >> a.txt && git commit -qam Two && echo '* filter=mark' > .gitattributes",
  );

  expect(await laptop.sessions("pull", id, "--branch", "b")).toMatchObject({ code: 0, stderr: "" });
  expect(await laptop.sessions("apply", id)).toMatchObject({ code: 0, stderr: "" });

  expect(laptop.git("log", "-1", "--format=%s", "b^")).toBe("Two");
  expect([laptop.checkOut("b"), filesOf(laptop.dir)]).toEqual([filesOf(dir), filesOf(dir)]);
  expect(home.has("../filter-ran")).toBe(false);
});
