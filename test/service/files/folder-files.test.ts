import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { repository } from "../../features/changes/repository.ts";
import { test } from "../../support/fixtures.ts";
import { scratchFolder } from "../../support/folders.ts";
import { lacks } from "../../support/programs.ts";
import { confine } from "../confined/rig.ts";

const get = (api, route, query) => api.call("GET", `/v1/${route}?${new URLSearchParams(query)}`);

test("a folder with no session is listed and searched as a session's is", async ({ api, home }) => {
  repository(home, { "src/lru-store.ts": "", "README.md": "" });
  symlinkSync(scratchFolder(), join(home.dir, "outside"));
  const id = await api.create();

  for (const query of [{}, { q: "lrust" }, { path: "src" }, { path: ".." }, { path: "outside" }]) {
    const { status, body } = await get(api, "files", { dir: home.dir, ...query });
    const own = await get(api, `sessions/${id}/files`, query);
    expect([status, body.items]).toEqual([own.status, own.body.items]);
  }

  const found = await get(api, "files", { dir: home.dir, q: "lrust" });
  expect(found.body.items).toMatchObject([{ path: "src/lru-store.ts" }]);
  const started = await get(api, "files", { dir: home.dir, prefix: "rea" });
  expect(started.body.items).toMatchObject([{ path: "README.md" }]);
  expect((await get(api, "files", { dir: home.stateDir })).status).toBe(403);
});

test("a folder's branch is named, and is null outside git or on a detached HEAD", async ({
  api,
  home,
}) => {
  const readBranch = async (dir) => (await get(api, "branch", { dir })).body.branch;
  expect(await readBranch(home.dir)).toBeNull();

  const git = repository(home, { "src/a": "" });
  git("switch", "-qc", "fix/größe");
  expect(await readBranch(join(home.dir, "src"))).toBe("fix/größe");

  git("switch", "-q", "--detach");
  expect(await readBranch(home.dir)).toBeNull();
});

test.for(["files", "branch"])(
  "%s keeps to allowed_dirs and the scope send",
  async (route, { api, home }) => {
    home.configure({ server: { allowed_dirs: [home.dir] } });
    for (const dir of [home.root, "project", `${home.dir}/gone`]) {
      expect((await get(api, route, { dir })).body.code, dir).toBe("bad_dir");
    }

    const { stdout } = await home.run(["token", "create", "viewer", "--scope", "read"]);
    expect((await get(api.as(stdout.trim()), route, { dir: home.dir })).status).toBe(403);
  },
);

test.skipIf(lacks("bwrap"))(
  "a confined token gets its own folders alone",
  async ({ api, home }) => {
    repository(home)("switch", "-qc", "mine");
    symlinkSync(scratchFolder(), join(home.dir, "outside"));
    const ci = await confine(api, home);

    const { body } = await get(ci, "files", { dir: home.dir, q: "a.txt" });
    expect(body.items).toMatchObject([{ path: "a.txt" }]);
    expect((await get(ci, "branch", { dir: home.dir })).body).toEqual({ branch: "mine" });
    expect((await ci.command(await ci.create(), "/diff")).status).toBe("command");

    for (const route of ["files", "branch"]) {
      for (const dir of [home.root, join(home.dir, "outside")]) {
        expect((await get(ci, route, { dir })).status, `${route} ${dir}`).toBe(403);
      }
    }
  },
);
