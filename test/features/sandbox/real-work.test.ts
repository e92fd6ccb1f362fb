// What people do all day must work in a sandbox, for root and for an ordinary user alike.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import type { Home } from "../../support/chi.ts";
import { test } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";
import { lacksSandbox, startServer } from "../../support/sandbox.ts";

const NOBODY = { uid: 65534, gid: 65534 };
const USERS = process.getuid() === 0 ? ["root", "an ordinary user"] : ["this user"];
const SLOW = { timeout: 300_000 };

const print = (command: string): string =>
  execFileSync("sh", ["-c", command], { encoding: "utf8" }).trim();

/** Another user may be unable to read this checkout, or the toolchains in root's home. */
function handOver(home: Home): void {
  const install = join(home.root, "install");
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const needed = Object.keys(packages).filter(
    (path) => path && !packages[path].dev && !/sharp|@img|hei[cf]/.test(path) && existsSync(path),
  );
  for (const path of ["dist", "package.json", ...needed]) {
    cpSync(path, join(install, path), { recursive: true, dereference: true });
  }

  // The files in rust/ are hard links to the real ones, whose owner must not change.
  const chown = `chown -h ${NOBODY.uid}:${NOBODY.gid}`;
  print(`find ${home.root} -path ${home.root}/rust -prune -o -exec ${chown} {} +`);
  home.bin = join(install, "dist/chi.cjs");
  home.user = NOBODY;
  home.env.PATH = `${home.root}/rust/bin:${home.env.PATH.replaceAll(`${process.env.HOME}/`, "/absent/")}`;
}

/** Starts a sandboxed session from the command line. `run` gives a command's output. */
async function open(home: Home, user: string, flags: string[] = []) {
  home.configure({ guardrails: { enabled: false }, execute: { timeout_sec: 280 } });
  for (const [name, folder] of [
    ["RUSTUP_HOME", ".rustup"],
    ["PYENV_ROOT", ".pyenv"],
  ]) {
    if (user !== "an ordinary user")
      home.env[name] = process.env[name] ?? join(process.env.HOME, folder);
  }
  if (user === "an ordinary user") handOver(home);

  const created = await home.run([
    "send",
    "--new",
    "--sandbox",
    "workspace",
    ...flags,
    "-m",
    "!true",
  ]);
  expect(created).toMatchObject({ code: 0 });
  const id = created.stdout.trim();

  async function run(command: string): Promise<string> {
    const { stdout, stderr } = await home.run([
      "send",
      id,
      "--queue",
      "--wait",
      "-m",
      `!${command}`,
    ]);
    return stdout + stderr;
  }
  return { id, run };
}

describe.skipIf(lacksSandbox).for(USERS)("in a sandbox, %s can", (user) => {
  test(
    "run npm ci through the proxy, keep the cache private, and be rid of it",
    SLOW,
    async ({ home }) => {
      home.write("../source/package/package.json", '{"name":"greet","version":"1.0.0"}');
      home.write("../source/package/index.js", 'module.exports = "greetings";');
      const tarball = execFileSync("tar", ["-czC", join(home.root, "source"), "package"]);
      const { port, host, requests } = await startServer((_, response) => response.end(tarball));

      const project = { name: "app", dependencies: { greet: "1.0.0" } };
      const greet = {
        version: "1.0.0",
        resolved: `http://${host}/greet.tgz`,
        integrity: `sha512-${createHash("sha512").update(tarball).digest("base64")}`,
      };
      const packages = { "": project, "node_modules/greet": greet };
      home.write("package.json", JSON.stringify(project));
      home.write("package-lock.json", JSON.stringify({ lockfileVersion: 3, packages }));
      home.write(
        ".npmrc",
        `registry=http://127.0.0.1:${port}\naudit=false\nupdate-notifier=false\n`,
      );

      // With no port, the address is reached only through the proxy.
      const { id, run } = await open(home, user, ["--allow-host", "127.0.0.1"]);

      expect(await run(`npm ci && node -p 'require("greet")'`)).toContain("greetings");
      expect([requests, home.has("../.npm")]).toEqual([["/greet.tgz"], false]);

      await home.run(["sessions", "stop", id]);
      expect(await run("npm ci --offline && chmod -R a-w ~/.npm && echo cached")).toContain(
        "cached\n",
      );
      expect(await home.run(["sessions", "delete", id, "--force"])).toMatchObject({ code: 0 });
      expect(readdirSync(join(home.stateDir, "tmp"))).toEqual([]);
    },
  );

  test.skipIf(lacks("python3"))(
    "serve from a venv, and call that from a later command",
    SLOW,
    async ({ home }) => {
      home.write("page.txt", "from the dev server");
      const { run } = await open(home, user);

      await run(
        "python3 -m venv .venv && { .venv/bin/python -m http.server -b 127.0.0.1 8000 >/tmp/log 2>&1 & }",
      );

      const call =
        "curl -sS --retry 60 --retry-delay 1 --retry-connrefused localhost:8000/page.txt";
      expect(await run(`test -x .venv/bin/pip && ${call}`)).toContain("from the dev server");
      expect(await run("cat /proc/1/environ")).toContain("Permission denied");
    },
  );

  test.skipIf(lacks("go"))("run go test", SLOW, async ({ home }) => {
    home.write("go.mod", "module example.com/app\n");
    home.write("app_test.go", 'package app\nimport "testing"\nfunc TestRuns(t *testing.T) {}\n');
    home.write("cmd/main.go", "package main\nfunc main() {}\n");
    const { run } = await open(home, user);

    expect(await run("go build -o app ./cmd && go test -vet=off .")).toMatch(
      /ok\s+example.com\/app/,
    );
  });

  test.skipIf(lacks("cargo"))("run cargo test", SLOW, async ({ home }) => {
    home.write(
      "Cargo.toml",
      '[package]\nname = "app"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
    );
    home.write("src/lib.rs", "#[test]\nfn runs() {}\n");
    if (user === "an ordinary user") {
      const sysroot = print("rustc --print sysroot");
      const from = `${sysroot}/bin ${sysroot}/lib`;
      print(`cd ${home.root} && mkdir rust && { cp -al ${from} rust || cp -a ${from} rust; }`);
    }
    const { run } = await open(home, user);

    expect(await run("cargo test --offline")).toContain("1 passed");
  });
});
