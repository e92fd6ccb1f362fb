import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { test as base } from "vitest";
import { Config } from "../../api/config/schema.ts";
import { processTable } from "../../api/workspace/processes/process-table.ts";
import { endLeftovers } from "../../api/workspace/processes/running-commands.ts";
import { Workspace } from "../../api/workspace/workspace.ts";

function workspace(root) {
  const [dir, sessionDir, home] = ["project", "session", "home"].map((name) => join(root, name));
  for (const folder of [dir, sessionDir, home]) mkdirSync(folder);
  const env = { PATH: process.env.PATH, HOME: home };
  const [project, inherited] = [dir, env];
  const context = ({ config = {}, dir = project, env = inherited, setup = {}, ...rest } = {}) => ({
    callId: "call",
    workspace: new Workspace({
      sessionDir,
      getDir: () => dir,
      getEnv: () => env,
      getSetup: () => setup,
    }),
    sessionDir,
    config: Config.parse(config),
    signal: new AbortController().signal,
    steered: new AbortController().signal,
    vision: true,
    ...rest,
  });
  return {
    root,
    dir,
    sessionDir,
    home,
    env,
    context,
    path: (name) => join(dir, name),
    get: (name, encoding = "utf8") => readFileSync(join(dir, name), encoding),
    put(name, content) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), content);
    },
    sh: (command) => execFileSync("sh", ["-c", command], { cwd: dir, env, encoding: "utf8" }),
    call: async (tool, args, options) => tool.prepare(args, context(options)).run(),
    /** Bundles a script that imports from api/, to be run as a process of its own. */
    script(contents) {
      const outfile = join(root, "script.cjs");
      const addon = "fs-native-extensions";
      buildSync({
        stdin: { contents, resolveDir: process.cwd() },
        bundle: true,
        platform: "node",
        define: { "import.meta.url": JSON.stringify(new URL("../../runtime/", import.meta.url)) },
        alias: { [addon]: join(process.cwd(), "node_modules", addon, "index.js") },
        external: [`*/${addon}/index.js`],
        outfile,
      });
      return outfile;
    },
  };
}

export const test = base.extend({
  async ws({}, use) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "chi-tools-")));
    const ws = workspace(root);
    await use(ws);
    await endLeftovers(ws.sessionDir);
    rmSync(root, { recursive: true, force: true });
  },
});

export const isAlive = async (pid) => (await processTable.find(Number(pid))) !== undefined;

/** Resolves with a running command's first line of output. */
export const firstLine = (running) =>
  new Promise((resolve) => running.onOutput((text) => resolve(text.split("\n")[0])));

export const PATIENTLY = { timeout: 30_000 };
