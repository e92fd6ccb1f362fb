// Installs chi in each way that the README gives, outside the checkout, and has each install do a real job.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { eventually, Home } from "../support/chi.ts";

const SCRIPT = `
rules:
  - match: fix
    steps:
      - tool_calls: [{ name: grep, arguments: { pattern: helo } }]
      - tool_calls: [{ name: edit, arguments: { path: greet.sh, old_text: helo, new_text: hello } }]
      - tool_calls: [{ name: execute, arguments: { command: sh greet.sh } }]
      - "It prints: {{result}}"
`;

const output = (command: string, args: string[], options = {}): string =>
  execFileSync(command, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    ...options,
  }).trim();
const npmSetting = (name: string): string => output("npm", ["config", "get", name]);
const npmSettings = {
  npm_config_cache: npmSetting("cache"),
  npm_config_userconfig: npmSetting("userconfig"),
};

/** A new user, who has this machine's npm settings and a global prefix of their own. */
class Newcomer extends Home {
  readonly shellEnv = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) => !/^(XDG_|CHI_|SAMAGOTCHI_)|_API_KEY$/.test(name),
      ),
    ),
    ...npmSettings,
    npm_config_prefix: join(this.root, "global"),
    npm_config_audit: "false",
    npm_config_fund: "false",
    HOME: this.root,
    PATH: `${join(this.root, "global/bin")}:${process.env.PATH}`,
  };
  readonly repository = join(this.root, "origin");

  constructor() {
    super();
    // The working tree rather than HEAD, so that a change can be checked before it is committed.
    for (const path of output("git", ["ls-files", "-z", "-co", "--exclude-standard"]).split("\0")) {
      if (existsSync(path) && path !== "node_modules") cpSync(path, join(this.repository, path));
    }
    this.sh(
      "git init -q && git add -A && git -c user.name=chi -c user.email=chi@example.com commit -qm Copy",
      "origin",
    );
  }

  sh(line: string, folder = "."): string {
    console.log(`$ ${line}`);
    return output("bash", ["-ec", line], { cwd: resolve(this.root, folder), env: this.shellEnv });
  }

  /** With the source gone, a turn takes an image, searches, edits and runs: each needs another installed package. */
  doJob(): void {
    for (const source of ["origin", "chi"])
      rmSync(join(this.root, source), { recursive: true, force: true });
    this.write(join(this.configDir, "script.yml"), SCRIPT);
    this.configure({
      default: { model: "fake:script" },
      hosts: { fake: { api: "script", file: "script.yml" } },
    });
    this.write("greet.sh", "echo helo\n");
    cpSync("docs/examples/shot.png", join(this.dir, "shot.png"));
    assert.match(
      this.sh('chi send --new --image shot.png -m "Fix the typo" --wait', this.dir),
      /It prints:.*hello/s,
    );
    const transcript = this.sh(
      'chi sessions export "$(chi sessions list --format tsv | grep -oE "^[0-9a-f-]{36}")" --format markdown',
      this.dir,
    );
    assert.match(transcript, /Result of grep\n.*greet\.sh.*Result of edit/s);
    const notices = this.read(join(this.root, "global/lib/node_modules/chi/dist/NOTICES.txt"));
    for (const name of ["hono", "preact", "swagger-ui-dist"])
      assert(notices.includes(`\n${name} `), name);
  }
}

async function startAlone(user: Newcomer): Promise<void> {
  user.configure({ web: { port: 0 } });
  user.sh("git clone -q origin chi");
  const npm = spawn("npm", ["start"], {
    cwd: join(user.root, "chi"),
    env: user.shellEnv,
    detached: true,
  });
  let printed = "";
  for (const stream of [npm.stdout, npm.stderr]) stream.on("data", (text) => (printed += text));
  const closed = once(npm, "close");
  try {
    await eventually(
      () => /^ +curl .*\n/m.test(printed) || npm.exitCode !== null,
      "npm start",
      600_000,
    );
    const curl = printed.match(/^ +(curl .*)$/m)?.[1];
    assert(curl, printed);
    assert.equal(JSON.parse(user.sh(curl)).outcome?.status, "answered");
    const url = printed.match(/^listening on (\S+)/m)?.[1];
    for (const path of ["/", "/docs", "/openapi.yaml"])
      assert.equal((await fetch(url + path)).status, 200, path);
    assert.equal(user.sh("git status --porcelain", "chi"), "");
  } finally {
    if (npm.pid && npm.exitCode === null) process.kill(-npm.pid, "SIGTERM");
    await closed;
  }
}

const WAYS: Record<string, (user: Newcomer) => void | Promise<void>> = {
  start: startAlone,
  tarball(user) {
    user.sh("git clone -q origin chi");
    user.sh('npm install -g "./$(npm pack --silent)"', "chi");
    user.doJob();
  },
  git(user) {
    user.sh(`npm install -g "./$(npm pack --silent git+file://${user.repository})"`);
    user.doJob();
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
  console.log(`-- ${name}`);
  const user = new Newcomer();
  try {
    await WAYS[name](user);
  } finally {
    await user.close();
  }
}
