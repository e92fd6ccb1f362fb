import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathsFor } from "../../api/config/paths.ts";
import { Config } from "../../api/config/schema.ts";
import { Guardrails } from "../../api/guardrails/guardrails.ts";

/** A home with chi's folders, a repository with a linked worktree, and guardrails to judge calls there. Nothing is run. */
export function makeWorld(settings = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "chi-guardrails-")));
  const home = join(top, "home");
  const dir = join(home, "src/app");
  const env = { HOME: home, TMPDIR: join(top, "scratch"), DEPLOY_TOKEN: "hunter" };
  const paths = pathsFor(env);
  const put = (path, content = "") => {
    const file = resolve(dir, path.replace(/^~/, home));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };
  const link = (target, path) =>
    symlinkSync(target.replace(/^~/, home), resolve(dir, path.replace(/^~/, home)));
  for (const path of [
    ".git/hooks/pre-commit.sample",
    ".git/HEAD",
    ".git/index",
    ".git/index.lock",
    ".git/info/exclude",
    ".git/refs/heads/main",
    ".env",
    ".env.example",
    "src/main.ts",
    "build/out.js",
    "../other/.git/HEAD",
    "../other/main.ts",
    "../app-wt/main.ts",
    "~/notes.txt",
    "~/.cache/tool/index",
    "~/.ssh/id_ed25519",
    "~/.config/samagotchi/config.yml",
    "~/.config/samagotchi/memories/notes.md",
    "~/.local/state/chi/token",
    "~/.local/state/chi/sessions/s1/blobs/abc",
    join(env.TMPDIR, "keep"),
  ]) {
    put(path);
  }
  put("../app-wt/.git", `gitdir: ${dir}/.git/worktrees/wt\n`);
  put(".git/worktrees/wt/commondir", "../..\n");
  put(".git/worktrees/wt/gitdir", `${home}/src/app-wt/.git\n`);

  let config = Config.parse({ guardrails: settings });
  const options = {
    config: () => config,
    configFile: join(paths.config, "config.yml"),
    lineOf: (path) => (path.length === 3 ? 10 + path[2] : undefined),
    paths,
    env,
  };
  const guardrails = new Guardrails(options);
  const call = (tool, effects, more = {}) => ({
    tool,
    arguments: {},
    effects,
    dir,
    sessionId: "s1",
    ...more,
  });
  const absolute = (path) =>
    path.startsWith("~") ? home + path.slice(1) : path.startsWith("/") ? path : `${dir}/${path}`;
  const shell = (command, more) => call("execute", { command }, more);
  const write = (path, more) => call("write", { writes: [absolute(path)] }, more);
  const read = (path, more) => call("read", { reads: [absolute(path)] }, more);
  return {
    ...{ top, home, dir, paths, options, guardrails, put, link, call, shell, write, read },
    configure: (next) => {
      config = Config.parse({ guardrails: next });
    },
    /** `allow`, or the verdict and the rule, as in `ask git-push`. */
    verdict: async (guarded) => {
      const { verdict, rule } = await guardrails.judge(
        typeof guarded === "string" ? shell(guarded) : guarded,
      );
      return verdict === "allow" ? verdict : `${verdict} ${rule}`;
    },
    remove: () => rmSync(top, { recursive: true, force: true }),
  };
}
