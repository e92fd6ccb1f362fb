import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { lacksSandbox } from "../../support/sandbox.ts";
import { test } from "../../tools/workspace.ts";
import { openSandbox } from "./sandboxed.ts";

const GIT = "git -c user.name=A -c user.email=a@example.com";
const NEW_REPOSITORY = `git init -q && ${GIT} commit -q --allow-empty -m first`;

describe.skipIf(lacksSandbox)("a sandbox", () => {
  test("writes to its folder, and sees nothing of the user's beside it", async ({ ws }) => {
    ws.put("../home/notes", "private");
    ws.put("../beside", "private");
    ws.put("../session/events.jsonl", "private");
    ws.put("../session/blobs/output", "own");
    const { print } = openSandbox(ws);

    const seen = await print(`cat ~/notes ../beside ../session/{events.jsonl,blobs/output} 2>&-`);
    await print("echo new | tee made ~/notes ../beside ../session/blobs/output");

    expect(seen).toBe("own");
    expect(ws.sh("cat made ../home/notes ../beside ../session/blobs/output")).toBe(
      "new\nprivateprivateown",
    );
  });

  test("has no capabilities, no /run, and a read-only system", async ({ ws }) => {
    const { print } = openSandbox(ws);

    expect(await print("grep -E 'CapEff|NoNewPrivs' /proc/self/status | cut -f2")).toBe(
      "0000000000000000\n1\n",
    );
    expect(await print("for p in /run /var/run; do test -e $p && echo $p; done")).toBe("");
    expect(
      await print("for p in / /usr /etc /proc/sys/kernel/hostname; do test -w $p && echo $p; done"),
    ).toBe("");
    expect(await print("test -r /etc/shadow -a -f /etc/shadow || echo hidden")).toBe("hidden\n");
    if (process.getuid() === 0)
      expect(await print("grep ' /dev/null ' /proc/self/mountinfo")).toContain("/dev/null ro,");
  });

  test("that is read_only writes only to its own /tmp and caches", async ({ ws }) => {
    const { print } = openSandbox(ws, { setup: { sandbox: "read_only" } });

    expect(await print("touch /tmp/a ~/b && touch c")).toMatch(/'c': Read-only file system/);
    expect(readdirSync(ws.dir)).toEqual([]);
  });

  test("gets only harmless variables, and those that the config names", async ({ ws }) => {
    const env = { DB_PASSWORD: "x", SSH_AUTH_SOCK: "x", TZ: "UTC", APP_MODE: "test" };
    const { print } = openSandbox(ws, { env, sandbox: { env: ["APP_*"] } });

    expect(await print('echo "$DB_PASSWORD$SSH_AUTH_SOCK$TZ $APP_MODE"')).toBe("UTC test\n");
  });

  test("follows the config's paths, as its policy does", async ({ ws }) => {
    for (const path of ["../home/data/a", "../home/docs/a", "deep/keys/a", ".env"])
      ws.put(path, "x");
    const sandbox = { writable: ["~/data"], readable: ["~/docs"], hidden: ["deep/keys", ".env"] };
    const { workspace, run } = openSandbox(ws, { sandbox });

    for (const [name, mayRead, mayWrite] of [
      ["../home/data/a", true, true],
      ["../home/docs/a", true, false],
      ["deep/keys/a", false, false],
      [".env", false, false],
    ]) {
      const path = ws.path(name);
      const policy = workspace.sandbox;
      expect([policy.mayRead(path), policy.mayWrite(path)], name).toEqual([mayRead, mayWrite]);
      expect((await run(`grep -q x ${path}`)).exitCode === 0, name).toBe(mayRead);
      expect((await run(`echo >>${path}`)).exitCode === 0, name).toBe(mayWrite);
    }
    expect((await run("mv deep uncovered")).text).toContain("busy");
  });

  test("has the toolchains on the PATH, without their credentials", async ({ ws }) => {
    const prefix = "../home/.nvm/versions/node/v1";
    ws.put(`${prefix}/bin/tool`, '#!/bin/sh\ncat "$(dirname "$0")/../lib/part"');
    ws.put(`${prefix}/lib/part`, "works");
    ws.put(`${prefix}/etc/npmrc`, "token");
    ws.put("../home/.cargo/bin/rustup", "");
    ws.put("../home/.cargo/credentials.toml", "token");
    ws.put("../home/.rustup/settings.toml", " too");
    ws.sh(`chmod +x ${prefix}/bin/tool; ln -s ${ws.path(prefix)} ../home/current`);
    const PATH = `${ws.home}/current/bin:${ws.home}/.cargo/bin:${ws.home}:${ws.env.PATH}`;
    const { print } = openSandbox(ws, { env: { PATH } });

    const files = `~/.rustup/settings.toml ~/.cargo/credentials.toml ${prefix}/etc/npmrc`;
    expect(await print(`tool; cat ${files} 2>&-`)).toBe("works too");
  });

  test("gains nothing at its next start from links or programs that it left", async ({ ws }) => {
    ws.put("../home/private/key", "secret");
    ws.put("../home/tools/bin/tool", "");
    const PATH = `${ws.dir}/bin:${ws.dir}/own:${ws.home}/tools/bin:${ws.env.PATH}`;
    const first = openSandbox(ws, { env: { PATH } });
    await first.print(`ln -s ~/private bin; echo 'echo read' >~/.bashrc
      mv ~/tools ~/moved; ln -s /oldroot${ws.home}/private ~/tools
      mkdir own; printf '#!/bin/sh\ntouch ${ws.root}/ran' >own/bwrap; chmod +x own/bwrap`);
    await first.workspace.close();

    const { print } = openSandbox(ws, { env: { PATH } });

    expect(await print("cat bin/key 2>&-; ls ~/tools/bin")).toBe("tool\n");
    expect([existsSync(join(ws.root, "ran")), ws.sh("ls ../home/private")]).toEqual([
      false,
      "key\n",
    ]);
  });

  test("cannot connect to a socket that lies in its folder", async ({ ws }) => {
    const server = createServer((socket) => socket.end()).listen(ws.path("app.sock"));
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const connect = `node -e 'require("net").connect("app.sock").on("connect", () => console.log("in")).on("error", () => console.log("out"))'`;

    expect(await openSandbox(ws).print(connect)).toBe("out\n");
    expect(await openSandbox(ws, { setup: { sandbox: "off" } }).print(connect)).toBe("in\n");
  });

  test("starts although a socket's path leads into another mount namespace", async ({
    ws,
    skip,
  }) => {
    const mount = ["-rm", "sh", "-c", 'mount -t tmpfs tmpfs "$0" && echo && exec cat', ws.home];
    skip(spawnSync("unshare", mount).status !== 0, "this machine gives no mount namespace");

    const holder = spawn("unshare", mount);
    onTestFinished(() => void holder.stdin.end());
    await once(holder.stdout, "data");
    const server = createServer().listen(`/proc/${holder.pid}/root${ws.home}/a.sock`);
    onTestFinished(() => void server.close());
    await once(server, "listening");

    expect(await openSandbox(ws).print("echo ran")).toBe("ran\n");
  });

  test("reads git's history, and is told how it could commit", async ({ ws }) => {
    ws.sh(`${NEW_REPOSITORY}; mkdir -p vendor/lib; cd vendor/lib; ${NEW_REPOSITORY}`);
    const { print } = openSandbox(ws);

    expect(await print("git log --format=%s")).toBe("first\n");
    expect(await print(`${GIT} commit --allow-empty -m second`)).toContain("--worktree");
    expect(await print("touch vendor/lib/.git/hooks/new")).toContain("Read-only");
    expect(await print("mv .git away")).toContain("busy");
  });

  test("in a subfolder reads the repository, and changes only the subfolder", async ({ ws }) => {
    ws.put("top", "x");
    ws.put("app/a", "");
    ws.sh(NEW_REPOSITORY);
    const { workspace, print } = openSandbox(ws, { dir: ws.path("app") });

    expect(await print("touch b; cat ../top; git log --format=%s")).toBe("xfirst\n");
    expect((await print("touch ../top ../.git/x .git/x")).match(/Read-only/g)).toHaveLength(3);
    expect(workspace.findRepository().root).toBe(ws.dir);
    expect(ws.sh("git status --porcelain -uall")).toBe("?? app/a\n?? app/b\n?? top\n");
  });

  test("cannot make a .git, and the last one to end leaves none behind", async ({ ws }) => {
    const sessionDir = join(ws.root, "other");
    mkdirSync(sessionDir);
    const [first, second] = [openSandbox(ws), openSandbox(ws, { sessionDir })];
    await Promise.all([first.run("true"), second.run("true")]);

    await first.workspace.close();
    expect(await second.print("git init -q")).toContain("Read-only");
    expect(second.workspace.findRepository()).toBeUndefined();

    await second.workspace.close();
    expect(readdirSync(ws.dir)).toEqual([]);
  });

  test("is not shown a folder because a .git file names it", async ({ ws }) => {
    ws.put("../home/private/key", "secret");
    ws.put(".git", `gitdir: ${ws.home}/private`);

    expect(await openSandbox(ws).print("cat ~/private/key")).toContain("No such file");
  });
});
