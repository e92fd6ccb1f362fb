import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that is removed when the test ends. */
export function scratchFolder(files = {}) {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "chi-test-")));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  return dir;
}

export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(dir, name)), { recursive: true });
    fs.writeFileSync(join(dir, name), content);
  }
}

/** Everything below a folder, for comparing before and after: modes, bytes, links and, if asked, times. */
export function contentsOf(dir, { times = false, skip = [] } = {}, prefix = "") {
  const found = {};
  for (const name of fs.readdirSync(Buffer.from(dir + prefix, "latin1"), "latin1")) {
    if (skip.includes(name)) continue;
    const key = `${prefix}/${name}`;
    const path = Buffer.from(dir + key, "latin1");
    const stats = fs.lstatSync(path);
    if (stats.isDirectory())
      Object.assign(found, { [key]: "folder" }, contentsOf(dir, { times, skip }, key));
    else if (stats.isSymbolicLink()) found[key] = `-> ${fs.readlinkSync(path)}`;
    else
      found[key] =
        `${stats.mode.toString(8)} ${times ? stats.mtimeMs : ""} ${fs.readFileSync(path, "latin1")}`;
  }
  return found;
}

/** An environment in which git reads none of the machine's settings. */
export const plainGitEnv = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

export function git(cwd, ...args) {
  const settings = [
    "user.name=chi",
    "user.email=chi@example.com",
    "protocol.file.allow=always",
    "maintenance.auto=false",
  ];
  const argv = [...settings.flatMap((setting) => ["-c", setting]), ...args];
  return execFileSync("git", argv, { cwd, env: plainGitEnv, encoding: "utf8", stdio: "pipe" });
}

export function commitAll(dir) {
  git(dir, "add", "-A");
  git(dir, "commit", "-qm", "Change");
}

export function repositoryWith(files, ...initArgs) {
  const dir = scratchFolder(files);
  git(dir, "init", "-q", ...initArgs);
  commitAll(dir);
  return dir;
}
