// Runs a command against a server of its own: `node scripts/run.mjs test/ci/with-server.ts COMMAND [ARG]…`.
// The server has a temporary home, no discovery, no keys, and a default model that calls no tool.
// Its one allowed folder is a git repository with a README.md.
// The command gets CHI_URL, CHI_DIR, CHI_TOKEN (admin) and CHI_SEND_TOKEN.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Home } from "../support/chi.ts";

const [command = "", ...args] = process.argv.slice(2);
const home = new Home();
const git = (...words) => execFileSync("git", words, { cwd: home.dir, env: home.env });
try {
  home.write("README.md", "# A project\n");
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("-c", "user.name=chi", "-c", "user.email=chi@example.com", "commit", "-qm", "Start");

  home.write(join(home.configDir, "script.yml"), "rules: [{ steps: [Done.] }]\n");
  home.configure({
    default: { model: "fake:script" },
    hosts: { fake: { api: "script", file: "script.yml" } },
    server: { allowed_dirs: [home.dir] },
  });
  const sender = await home.run(["token", "create", "sender", "--scope", "send"]);
  const { url, token } = await home.serve();
  const env = {
    ...process.env,
    CHI_URL: url,
    CHI_DIR: home.dir,
    CHI_TOKEN: token,
    CHI_SEND_TOKEN: sender.stdout.trim(),
  };
  const [code] = await once(spawn(command, args, { env, stdio: "inherit" }), "close");
  const errors =
    home.read(join(home.stateDir, "logs/server.log")).match(/^.*"level":"error".*$/gm) ?? [];
  for (const line of errors.slice(0, 10)) console.error(`The server logged: ${line}`);
  process.exitCode = code === 0 && errors.length === 0 ? 0 : 1;
} finally {
  await home.close();
}
