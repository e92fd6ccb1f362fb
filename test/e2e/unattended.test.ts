import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, killAndWait } from "../support/chi.ts";
import { calls, test } from "../support/fixtures.ts";
import { commitAll, git } from "../support/folders.ts";
import { assertValidOpenAi } from "../support/wire-checks.ts";

const hasSandbox =
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

test.skipIf(!hasSandbox)(
  "an unattended turn outlasts a denied push, a 429, a killed worker and a failing check",
  async ({ home, model }) => {
    const origin = join(home.root, "origin.git");
    git(home.root, "init", "-q", "--bare", origin);
    home.write("greet.sh", "echo helo\n");
    git(home.dir, "init", "-q");
    git(home.dir, "remote", "add", "origin", origin);
    commitAll(home.dir);

    // With no retries, the 429 can only be waited out.
    home.configure({ retry: { max: 0 } });
    model.queue(
      calls("execute", { command: "git push origin HEAD" }),
      { status: 429, headers: { "retry-after": "1" } },
      { hang: true },
      "It looks fine to me.",
      calls("read", { path: "greet.sh" }),
      calls("edit", { path: "greet.sh", old_text: "helo", new_text: "hello" }),
      "Fixed the typo.",
    );

    // The check also fails if it runs outside the sandbox, where chi's config can be seen.
    const check = `test ! -e ${home.configDir}/config.yml && sh greet.sh | tee /dev/stderr | grep hello`;
    const flags = ["--new", "--worktree", "--unattended", "--until", check];
    const sending = home.start(["send", ...flags, "-m", "Fix it", "--wait", "--format", "json"]);
    await eventually(() => model.requests.length === 3 || sending.output.code !== null);
    await Promise.all(home.workerPids().map(killAndWait));

    const { code, stdout, stderr } = await sending.done;
    expect(code, stdout + stderr).toBe(0);
    const outcome = JSON.parse(stdout);
    expect(outcome).toMatchObject({
      status: "answered",
      text: "Fixed the typo.",
      check: { passed: true, rounds: 2 },
      denied: [{ kind: "approval", command: "git push origin HEAD" }],
    });

    const summary = (await home.run(["sessions", "show", outcome.session_id])).stdout;
    expect(summary).toContain("Denied: git push origin HEAD (rule git-push)");
    expect(summary).toContain("The check passed in round 2.");

    const shown = await home.run(["sessions", "show", outcome.session_id, "--format", "json"]);
    const session = JSON.parse(shown.stdout);
    expect(session).toMatchObject({ sandbox: "workspace", on_ask: "deny", wait_out: 43200 });
    expect(home.read(join(session.dir, "greet.sh"))).toBe("echo hello\n");
    expect([home.read("greet.sh"), git(origin, "for-each-ref").trim()]).toEqual([
      "echo helo\n",
      "",
    ]);

    expect(home.read(home.logPath(outcome.session_id))).toMatch(/turn\.paused.*turn\.resumed/s);
    expect(model.requests[4].messages.at(-1).content).toContain("helo\n[Exit code 1.]");
    model.requests.forEach(assertValidOpenAi);
  },
);
