import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { commitAll, git, writeFiles } from "../../support/folders.ts";

/** Makes the home's project a repository with one commit on `main`. Returns that commit. */
export function createRepository(home, files: object = { "a.txt": "one\n" }): string {
  home.write("../.gitconfig", "[user]\n\tname = Ada Lovelace\n\temail = ada@example.com\n");
  writeFiles(home.dir, files);
  git(home.dir, "init", "-q", "-b", "main");
  commitAll(home.dir);
  return revParse(home.dir, "HEAD");
}

export function revParse(dir: string, revision: string): string {
  return git(dir, "rev-parse", revision).trim();
}

export async function createInWorktree(api, fields: object = {}) {
  return api.session(await api.create({ worktree: {}, ...fields }));
}

export function getWorktreesFolder(home): string {
  return join(home.root, ".local/share/chi/worktrees");
}

/** All that a worktree adds to the disk and to its repository. */
export function listTraces(home, dir = home.dir): string[] {
  const list = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
  const branches = git(dir, "for-each-ref", "--format=%(refname:short)", "refs/heads").split("\n");

  return [
    ...list(getWorktreesFolder(home)),
    ...list(join(dir, ".git/worktrees")),
    ...branches.filter((name) => name && name !== "main"),
  ];
}

/** Adds a submodule at `path` that has one of its own at `inner`. */
export function addSubmodule(home, path: string): void {
  for (const name of ["inner", "library"]) {
    const dir = join(home.root, name);
    writeFiles(dir, { [`${name}.txt`]: `${name}\n` });
    git(dir, "init", "-q", "-b", "main");
    if (name === "library") git(dir, "submodule", "add", "-q", "../inner", "inner");
    commitAll(dir);
  }

  git(home.dir, "submodule", "add", "-q", "../library", path);
  git(home.dir, "submodule", "update", "-q", "--init", "--recursive");
  commitAll(home.dir);
}
