import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { git, scratchFolder } from "../support/folders.ts";
import { lacks } from "../support/programs.ts";
import { confine } from "./confined/rig.ts";

const list = (api, path?) =>
  api.call("GET", `/v1/folders?${new URLSearchParams(path === undefined ? {} : { path })}`);
const listPaths = async (api, path?) => (await list(api, path)).body.items.map(({ path }) => path);

test("folders are listed in order, without files or hidden ones, by the API and the CLI", async ({
  api,
  home,
}) => {
  for (const file of ["v10/a", "v2/a", "App/a", ".cache/a", "notes.txt"]) home.write(file, "");
  git(join(home.dir, "App"), "init", "-q");
  symlinkSync("gone", join(home.dir, "dangling"));
  symlinkSync("v2", join(home.dir, "latest"));

  const { body } = await list(api, "~/project");

  expect(body).toMatchObject({ path: home.dir, parent: home.root });
  expect(body.items.map(({ name, repository }) => [name, repository])).toEqual([
    ["App", true],
    ["latest", false],
    ["v2", false],
    ["v10", false],
  ]);
  expect(await listPaths(api)).toEqual([home.root, "/"]);
  expect((await home.run(["folders", "."])).stdout).toMatch(/App\s+yes/);
  for (const bad of ["~/project/notes.txt", "~/gone", "project", "~other", "/a\0b"]) {
    expect((await list(api, bad)).body.code, bad).toBe("bad_dir");
  }
});

test("nothing outside allowed_dirs is listed, and a read token lists nothing", async ({
  api,
  home,
}) => {
  home.write("src/a", "");
  symlinkSync(scratchFolder(), join(home.dir, "outside"));
  home.configure({ server: { allowed_dirs: ["~/project", "~/gone"] } });

  expect(await listPaths(api)).toEqual([home.dir]);
  expect(await listPaths(api, home.dir)).toEqual([join(home.dir, "src")]);
  expect((await list(api, home.dir)).body.parent).toBeUndefined();
  for (const path of ["~", `${home.dir}/..`, `${home.dir}/outside`]) {
    expect((await list(api, path)).body.code, path).toBe("bad_dir");
  }

  const { stdout } = await home.run(["token", "create", "viewer", "--scope", "read"]);
  expect((await list(api.as(stdout.trim()))).status).toBe(403);
});

test.skipIf(lacks("bwrap"))("a confined token sees its own folders", async ({ api, home }) => {
  home.write("src/a", "");
  symlinkSync(scratchFolder(), join(home.dir, "outside"));
  const ci = await confine(api, home);

  expect(await listPaths(ci)).toEqual([home.dir]);
  expect(await listPaths(ci, "~/project")).toEqual([join(home.dir, "src")]);
  expect((await list(ci, home.dir)).body.parent).toBeUndefined();
  for (const path of ["~", "~/gone", `${home.dir}/..`, `${home.dir}/outside`]) {
    expect((await list(ci, path)).status, path).toBe(403);
  }
});

test("a session's folder may start with ~", async ({ api, home }) => {
  const id = await api.create({ dir: "~/project" });

  expect((await api.session(id)).dir).toBe(home.dir);
  expect((await api.call("GET", "/v1/commands?dir=~/project")).status).toBe(200);
});
