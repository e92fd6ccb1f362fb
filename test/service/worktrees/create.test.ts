import {
  existsSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { calls, test } from "../../support/fixtures.ts";
import { commitAll, contentsOf, git, writeFiles } from "../../support/folders.ts";
import {
  addSubmodule,
  createInWorktree,
  createRepository,
  getWorktreesFolder,
  listTraces,
  revParse,
} from "./rig.ts";

test("a session works in the same subfolder of a worktree, and is listed with its repository", async ({
  home,
  model,
}) => {
  const base = createRepository(home, { "web/a.txt": "one\n" });
  home.configure({ server: { allowed_dirs: [home.dir] } });
  const before = contentsOf(home.dir, { skip: [".git"] });
  const command = "echo two > a.txt && git commit -qam Two";
  model.queue(calls("execute", { command }), "Done.");

  const cwd = join(home.dir, "web");
  const sent = await home.run(["send", "--new", "--worktree", "-m", "Go", "--wait"], { cwd });
  expect([sent.code, sent.stdout], sent.stderr).toEqual([0, "Done.\n"]);

  const [session] = JSON.parse((await home.run(["sessions", "list", "--format", "json"])).stdout);
  const short = session.id.slice(0, 8);
  const path = join(getWorktreesFolder(home), `project-${short}`);
  expect(session.worktree).toEqual({ path, branch: `chi/${short}`, base, repository: home.dir });
  expect(session.dir).toBe(join(path, "web"));
  expect(git(home.dir, "show", `chi/${short}:web/a.txt`)).toBe("two\n");
  expect(contentsOf(home.dir, { skip: [".git"] })).toEqual(before);
  expect(revParse(home.dir, "HEAD")).toBe(base);

  const inside = await home.run(["sessions", "list", "--status", "stopped"], { cwd: path });
  expect(inside.stderr).toContain(`No sessions match in ${home.dir}.`);

  const next = await home.run(["send", "--new", "--continues", short, "-m", "More", "--wait"]);
  expect(next.code, next.stderr).toBe(0);
});

test("a branch and a base can be named, and the config gives defaults", async ({ api, home }) => {
  const first = createRepository(home);
  git(home.dir, "tag", "v1");
  git(home.dir, "branch", "idle");
  home.write("a.txt", "two\n");
  commitAll(home.dir);

  const named = await createInWorktree(api, { worktree: { branch: "fix/it", base: "v1" } });
  expect(named.worktree).toMatchObject({ branch: "fix/it", base: first });
  expect(home.read(join(named.dir, "a.txt"))).toBe("one\n");

  const reused = await createInWorktree(api, { worktree: { branch: "idle" } });
  await api.ok("DELETE", `/v1/sessions/${reused.id}`);
  expect(revParse(home.dir, "idle")).toBe(first);

  const getBase = async (fields) => (await api.session(await api.create(fields))).worktree?.base;
  const latest = revParse(home.dir, "HEAD");
  for (const [worktree, unasked, asked] of [
    [true, latest, latest],
    [{}, latest, latest],
    [{ base: "v1" }, first, first],
    [{ enabled: false, base: "v1" }, undefined, first],
  ]) {
    home.configure({ session: { worktree } });
    const bases = [await getBase({}), await getBase({ worktree: {} })];
    expect(bases, JSON.stringify(worktree)).toEqual([unasked, asked]);
  }

  home.configure({ session: { worktree: true } });
  expect(await getBase({ worktree: null })).toBeUndefined();
  mkdirSync(join(home.root, "plain"));
  const outside = await api.ok("POST", "/v1/sessions", { dir: join(home.root, "plain") });
  expect(outside.warnings).toEqual([expect.stringContaining("has no worktree")]);
});

test("a refusal names its cause and leaves nothing behind", async ({ api, home }) => {
  const refuse = async (fields, status, words) => {
    const body = { dir: home.dir, worktree: {}, ...fields };
    const refused = await api.call("POST", "/v1/sessions", body);
    expect([refused.status, refused.body.detail]).toEqual([status, expect.stringMatching(words)]);
  };

  await refuse({}, 422, /not in a git repository/);
  git(home.dir, "init", "-q", "-b", "main");
  await refuse({}, 422, /no commit yet/);

  symlinkSync(home.root, join(home.dir, "web"));
  createRepository(home);
  git(home.dir, "tag", "linked");
  rmSync(join(home.dir, "web"));
  mkdirSync(join(home.dir, "web"));

  await refuse({ worktree: { branch: "main" } }, 409, /main is in use/);
  await refuse({ worktree: { branch: "main/x" } }, 422, /refs\/heads\/main/);
  for (const branch of ["a b", "-f", "HEAD", "a..b", "@{-1}", "a\0b"]) {
    await refuse({ worktree: { branch } }, 400, /branch/);
  }
  for (const base of ["nope", "--all", "^main", "HEAD:a.txt", "HEAD@{9}", "@{u}", "a\0b"]) {
    await refuse({ worktree: { base } }, 400, /base/);
  }
  for (const folder of [".git", ".git/refs"]) {
    await refuse({ dir: join(home.dir, folder) }, 422, /git's own folder/);
  }
  await refuse({ toolkit: "none such" }, 400, /toolkit/);
  await refuse({ dir: join(home.dir, "web"), worktree: { base: "linked" } }, 422, /is a link/);

  git(home.dir, "config", "filter.broken.smudge", "false");
  git(home.dir, "config", "filter.broken.required", "true");
  home.write(".git/info/attributes", "* filter=broken\n");
  await refuse({}, 422, /git could not make a worktree/);

  expect(listTraces(home)).toEqual([]);
  expect((await api.get("/v1/sessions")).items).toEqual([]);
});

test(".worktreeinclude copies the ignored files that it names, however it was saved", async ({
  api,
  home,
}) => {
  createRepository(home, { ".gitignore": ".env*\nlocal/\nbuild/\n", "a.txt": "one\n" });
  const files = { ".env": "KEY=1\n", "local/Grüße.sh": "ls\n", "local/skip": "", "build/x": "" };
  writeFiles(home.dir, { ...files, "untracked.txt": "", "a.txt": "changed\n" });
  symlinkSync(".env", join(home.dir, ".env.link"));

  const list = "# For worktrees\n.env*\n\nlocal/*\n!local/skip\n*.txt\n";
  const windows = `\ufeff${list.replaceAll("\n", "\r\n")}`;
  for (const saved of [list, windows, Buffer.from(windows, "utf16le")]) {
    home.write(".worktreeinclude", saved);
    const { dir } = await createInWorktree(api);

    expect(Object.keys(contentsOf(dir, { skip: [".git"] })).sort()).toEqual([
      "/.env",
      "/.env.link",
      "/.gitignore",
      "/a.txt",
      "/local",
      "/local/GrÃ¼Ã\x9fe.sh",
    ]);
    expect([home.read(`${dir}/.env`), home.read(`${dir}/a.txt`)]).toEqual(["KEY=1\n", "one\n"]);
    expect(readlinkSync(`${dir}/.env.link`)).toBe(".env");
    expect(statSync(`${dir}/.env`).mode).toBe(statSync(`${home.dir}/.env`).mode);
  }
});

test("submodules are checked out at any depth, with nothing fetched", async ({ api, home }) => {
  createRepository(home);
  addSubmodule(home, "vendor/library");
  for (const name of ["inner", "library"]) rmSync(join(home.root, name), { recursive: true });

  const { id, dir } = await createInWorktree(api);
  expect(home.read(`${dir}/vendor/library/inner/inner.txt`)).toBe("inner\n");
  expect(git(dir, "status", "--porcelain")).toBe("");
  expect(git(`${dir}/vendor/library`, "remote", "get-url", "origin")).toBe(
    `${home.root}/library\n`,
  );

  const inside = await createInWorktree(api, { dir: join(home.dir, "vendor/library") });
  expect(home.read(`${inside.dir}/library.txt`)).toBe("library\n");

  for (const each of [id, inside.id]) await api.ok("DELETE", `/v1/sessions/${each}`);
  expect(listTraces(home)).toEqual([]);
  expect(git(home.dir, "status", "--porcelain")).toBe("");
});

test("twenty are made at once, and a named branch goes to one of two", async ({ api, home }) => {
  createRepository(home);

  const sessions = await Promise.all(Array.from({ length: 20 }, () => createInWorktree(api)));
  expect(new Set(sessions.map(({ worktree }) => worktree.branch)).size).toBe(20);
  for (const { dir } of sessions) expect(home.read(`${dir}/a.txt`)).toBe("one\n");

  const body = { dir: home.dir, worktree: { branch: "wanted" } };
  const race = await Promise.all([1, 2].map(() => api.call("POST", "/v1/sessions", body)));
  expect(race.map(({ status }) => status).sort()).toEqual([201, 409]);

  const keyed = api.with({ "idempotency-key": "once" });
  const repeats = await Promise.all([1, 2].map(() => keyed.create({ worktree: { branch: "x" } })));
  expect(repeats[0]).toBe(repeats[1]);

  expect((await api.ok("POST", "/v1/prune", { keep: 0 })).ids).toHaveLength(22);
  expect(listTraces(home)).toEqual([]);
});

test("a kill before or after any git command leaves nothing that a repeat does not clear", async ({
  home,
}) => {
  createRepository(home);

  // A git that kills the server once the named command has run, or just before it would.
  const realGit = git(home.dir, "--exec-path").trim();
  const trigger = join(home.root, "kill-at");
  const script = `#!/bin/sh
read when command 2>/dev/null < ${trigger} || exec ${realGit}/git "$@"
case " $* " in *" $command "*) rm ${trigger} ;; *) exec ${realGit}/git "$@" ;; esac
[ $when = after ] && ${realGit}/git "$@"
kill -9 $PPID
[ $when = during ] && echo $$ > ${trigger}.pid && exec sleep 600`;
  mkdirSync(join(home.root, "bin"));
  writeFileSync(join(home.root, "bin/git"), script, { mode: 0o755 });
  home.env.PATH = `${home.root}/bin:${home.env.PATH}`;

  let server = await home.serve();
  const connect = (key) =>
    new Client(server.url, server.token, home.dir, { "idempotency-key": key });
  const fields = { worktree: { branch: "job" } };

  for (const moment of [
    "before worktree",
    "after worktree",
    "after read-tree",
    "during worktree",
  ]) {
    home.write(trigger, `${moment}\n`);
    const key = crypto.randomUUID();
    await expect(connect(key).create(fields)).rejects.toThrow("fetch failed");
    await eventually(() => !existsSync(trigger));
    await server.stop();
    expect(listTraces(home), moment).not.toEqual([]);

    server = await home.serve();
    const { id, dir } = await createInWorktree(connect(key), fields);
    expect([git(dir, "status", "--porcelain"), home.read(`${dir}/a.txt`)]).toEqual(["", "one\n"]);

    await connect(key).ok("DELETE", `/v1/sessions/${id}`);
    expect(listTraces(home), moment).toEqual([]);
  }

  expect(isAlive(Number(home.read(`${trigger}.pid`))), "the git that was left").toBe(false);

  home.write(trigger, "after read-tree\n");
  await expect(connect("last").create(fields)).rejects.toThrow("fetch failed");
  await server.stop();
  expect((await home.run(["doctor"])).stdout).toContain("belongs to no session");
  expect((await home.run(["doctor", "--repair"])).code).toBe(0);
  expect(listTraces(home)).toEqual([]);
});
